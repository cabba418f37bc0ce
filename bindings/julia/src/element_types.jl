const BFloat16 = Core.BFloat16

const ELEMENT_TYPES = Dict{Raw.aclDataType,DataType}(
    Raw.ACL_BOOL => Bool,
    Raw.ACL_INT8 => Int8,
    Raw.ACL_INT16 => Int16,
    Raw.ACL_INT32 => Int32,
    Raw.ACL_INT64 => Int64,
    Raw.ACL_UINT8 => UInt8,
    Raw.ACL_UINT16 => UInt16,
    Raw.ACL_UINT32 => UInt32,
    Raw.ACL_UINT64 => UInt64,
    Raw.ACL_FLOAT16 => Float16,
    Raw.ACL_BF16 => BFloat16,
    Raw.ACL_FLOAT => Float32,
    Raw.ACL_DOUBLE => Float64,
    Raw.ACL_COMPLEX64 => ComplexF32,
    Raw.ACL_COMPLEX128 => ComplexF64,
)

for (code, T) in ELEMENT_TYPES
    @eval data_type(::Type{$T}) = $code
end
data_type(T::Type) = throw(ArgumentError("no operator takes elements of type $T"))
