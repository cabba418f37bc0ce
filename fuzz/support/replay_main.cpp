// Runs a target on the given files, and on the files in the given folders, with no fuzzing engine.
// With --complete first, it also fails if they miss one of the target's goals.

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "support/goals.h"
#include "support/target.h"

namespace fs = std::filesystem;

int main(int argc, char** argv) try {
  const bool must_be_complete = argc > 1 && argv[1] == std::string_view("--complete");
  std::vector<fs::path> paths;
  for (const char* argument : std::span(argv + (must_be_complete ? 2 : 1), argv + argc)) {
    if (fs::is_directory(argument)) {
      paths.insert(paths.end(), fs::directory_iterator(argument), fs::directory_iterator());
    } else {
      paths.emplace_back(argument);
    }
  }
  if (paths.empty()) throw std::runtime_error("no inputs: name some files or folders");
  std::sort(paths.begin(), paths.end());

  for (const fs::path& path : paths) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    // Said first, so that the last line before a crash names its input.
    std::printf("%s\n", path.c_str());
    std::fflush(stdout);
    fuzz::try_bytes(bytes);
  }
  std::printf("%zu inputs passed\n", paths.size());
  if (!must_be_complete) return 0;
  const std::vector<std::string> missed = fuzz::missed_goals();
  for (const std::string& goal : missed) std::fprintf(stderr, "no input is %s\n", goal.c_str());
  return missed.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
