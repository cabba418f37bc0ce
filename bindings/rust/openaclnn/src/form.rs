use openaclnn_sys as sys;

use crate::element::DataType;

/// The type and the shape of a result, as [`infer`](crate::infer) tells them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    /// The type of its elements.
    pub data_type: DataType,
    /// The extent of each axis.
    pub shape: Vec<usize>,
}

impl Form {
    pub(crate) const BLANK: sys::openaclnnForm = sys::openaclnnForm {
        dtype: sys::ACL_DT_UNDEFINED,
        rank: 0,
        shape: [0; sys::OPENACLNN_MAX_RANK as usize],
    };

    /// `None` for an output that the call turns off.
    pub(crate) fn from_c(form: &sys::openaclnnForm) -> Option<Self> {
        let extents = form.shape.iter().take(form.rank as usize);
        (form.dtype != sys::ACL_DT_UNDEFINED).then(|| Self {
            data_type: DataType(form.dtype),
            shape: extents.map(|&extent| extent as usize).collect(),
        })
    }
}
