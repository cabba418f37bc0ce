// Runs a target on the given files, and on the files in the given folders, with no fuzzing engine.

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "support/target.h"

namespace fs = std::filesystem;

int main(int argc, char** argv) try {
  std::vector<fs::path> paths;
  for (const char* argument : std::span(argv + 1, argv + argc)) {
    if (fs::is_directory(argument)) {
      paths.insert(paths.end(), fs::directory_iterator(argument), fs::directory_iterator());
    } else {
      paths.emplace_back(argument);
    }
  }
  if (paths.empty()) throw std::runtime_error("no inputs: name some files or folders");
  std::sort(paths.begin(), paths.end());

  size_t valid_calls = 0;
  for (const fs::path& path : paths) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot read " + path.string());
    const std::vector<uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    // Said first, so that the last line before a crash names its input.
    std::printf("%s\n", path.c_str());
    std::fflush(stdout);
    valid_calls += fuzz::try_bytes(bytes) ? 1 : 0;
  }
  std::printf("%zu inputs passed", paths.size());
  if (valid_calls > 0) std::printf(", %zu of them valid calls", valid_calls);
  std::printf("\n");
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
