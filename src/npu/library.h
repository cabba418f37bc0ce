// Shared libraries that may be the vendor's, or may be openaclnn under one of the vendor's names.
#pragma once

#include <string>
#include <string_view>

namespace openaclnn::npu {

// Never unloaded: the vendor's libraries start threads and register exit handlers.
class Library {
 public:
  // `path` may be a bare name. The library's constructors may call us, so hold no lock.
  static Library open(const std::string& path);
  // Loads nothing.
  static Library already_open(const std::string& path);

  explicit operator bool() const { return handle_ != nullptr; }
  // Where it was found.
  const std::string& path() const { return path_; }
  // Why it did not open, in the loader's words.
  const std::string& error() const { return error_; }
  // It did not open because there is no such file.
  bool is_absent() const;

  // A function of the library or its dependencies; nullptr also if that is a copy of openaclnn.
  void* find(const char* symbol) const;
  bool resolves_to_openaclnn(const char* symbol) const;

  // For one that turns out not to be the vendor's, and must not answer to the vendor's name.
  void close();

 private:
  Library(const std::string& path, int flags);

  void* handle_ = nullptr;
  std::string path_;
  std::string error_;
};

// The path of a loaded library that has this file name, or "".
std::string loaded_path(std::string_view file);

// Whether other libraries' calls of this symbol land in this copy of openaclnn.
bool we_interpose(const char* symbol);

}  // namespace openaclnn::npu
