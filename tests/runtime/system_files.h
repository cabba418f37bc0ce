// Stands between the library and the files that it reads, by replacing fopen.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace openaclnn::test {

// From now on these paths have this content, and nothing else exists in /sys/fs/cgroup.
void pretend_files(std::map<std::string, std::string> files);

// Runs `action` once, on the thread that next opens a file.
void at_next_open(std::function<void()> action);

}  // namespace openaclnn::test
