// Finding and loading the vendor's libraries. Each case runs probe.cpp in a process of its own.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace openaclnn::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string shell_word(const std::string& text) { return " '" + text + "'"; }
fs::path installation(const char* name) { return fs::path(STANDIN_FOLDER) / name; }
std::string home(const fs::path& path) { return shell_word("ASCEND_HOME_PATH=" + path.string()); }
std::string library(const char* name, const char* file) {
  return installation(name) / "lib64" / file;
}
std::string local(const std::string& path) { return shell_word("local:" + path); }
std::string global(const std::string& path) { return shell_word("global:" + path); }

// All that the probe prints, on either stream.
std::string probe(const std::string& variables, const std::string& arguments = "",
                  const char* program = PROBE) {
  const std::string command =
      "env -u ASCEND_HOME_PATH -u OPENACLNN_BACKEND STANDIN_CHECK_LEAKS=1 " + variables +
      shell_word(program) + arguments + " 2>&1";
  // NOLINTNEXTLINE(bugprone-command-processor): the shell sets up the probe's environment.
  FILE* pipe = popen(command.c_str(), "r");
  std::string output;
  std::array<char, 256> line{};
  while (std::fgets(line.data(), line.size(), pipe) != nullptr) output += line.data();
  EXPECT_EQ(pclose(pipe), 0) << command << "\n" << output;
  return output;
}

using TextMatcher = testing::Matcher<std::string>;

TextMatcher MixesOnTheNpu() {
  return AllOf(StartsWith("backend: npu"), HasSubstr("start-ups: 1"),
               HasSubstr("mixed: -1 -2 by forward"));
}

TextMatcher WorksOnTheCpuBecause(const std::string& reason) {
  return AllOf(StartsWith("backend: cpu"), HasSubstr(reason), Not(HasSubstr("aclInit:")),
               HasSubstr("planned"));
}

TextMatcher RefusesBecause(const std::string& pattern) {
  return AllOf(testing::ContainsRegex("aclInit: 100000 [^\n]*" + pattern),
               testing::ContainsRegex("phase one: 161002 [^\n]*" + pattern));
}

// Builds installations out of links, on a machine that has none of its own to be found instead.
class Discovery : public testing::Test {
 protected:
  void SetUp() override {
    if (fs::exists("/usr/local/Ascend") || std::getenv("ASCEND_TOOLKIT_HOME") != nullptr) {
      GTEST_SKIP() << "this machine has CANN";
    }
    std::string pattern = fs::temp_directory_path() / "openaclnn-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    root = pattern;
    fs::create_directory(root / "lib64");
  }

  void TearDown() override {
    if (!root.empty()) fs::remove_all(root);
  }

  void install(const char* file, const std::string& target = "") const {
    fs::create_symlink(target.empty() ? library("cann", file) : target, root / "lib64" / file);
  }

  fs::path root;
};

TEST_F(Discovery, WithNoInstallationItSaysWhereItLookedAndPrintsNothing) {
  const std::string output = probe(home(root));
  EXPECT_THAT(output, WorksOnTheCpuBecause(root / "lib64"));
  EXPECT_THAT(output, AllOf(HasSubstr("/usr/local/Ascend/cann/lib64"), HasSubstr("loader's path"),
                            HasSubstr("libacl_rt.so"), HasSubstr("libascendcl.so")));
  EXPECT_THAT(output, HasSubstr("/usr/local/Ascend/ascend-toolkit/latest/lib64"));
  EXPECT_EQ(std::ranges::count(output, '\n'), 4);
}

TEST_F(Discovery, DemandingAnNpuThatIsNotThereFails) {
  EXPECT_THAT(probe(home(root) + " OPENACLNN_BACKEND=npu"),
              RefusesBecause("OPENACLNN_BACKEND.*npu.*" + root.filename().string()));
}

TEST_F(Discovery, TakesTheInstallationThatAscendHomePathNames) {
  for (const char* name : {"cann", "symbolic"}) {
    EXPECT_THAT(probe(home(installation(name))),
                AllOf(MixesOnTheNpu(), HasSubstr(library(name, "libacl_rt.so"))));
  }
}

TEST_F(Discovery, TraceShowsTheChoiceAndItsReason) {
  const std::string variables = home(installation("cann")) + " OPENACLNN_LOG=trace";
  EXPECT_THAT(probe(variables),
              StartsWith("openaclnn: back end npu: " + library("cann", "libacl_rt.so")));
  EXPECT_THAT(probe(variables + " STANDIN_DEVICES=0"),
              testing::ContainsRegex("^openaclnn: back end cpu: [^\n]*no device"));
}

TEST_F(Discovery, TakesAnInstallationOnTheLoadersPath) {
  EXPECT_THAT(probe(home(root) + shell_word("LD_LIBRARY_PATH=" + library("cann", ""))),
              MixesOnTheNpu());
}

TEST_F(Discovery, DemandingTheCpuLoadsNothing) {
  EXPECT_THAT(probe(home(installation("cann")) + " OPENACLNN_BACKEND=cpu"),
              AllOf(WorksOnTheCpuBecause("OPENACLNN_BACKEND"), HasSubstr("start-ups: 0")));
}

TEST_F(Discovery, StrictModeAndProfilesDoNotApplyToAnNpu) {
  EXPECT_THAT(probe(home(installation("cann")) + " OPENACLNN_STRICT=1 OPENACLNN_SOC=Ascend310B1"),
              MixesOnTheNpu());
}

TEST_F(Discovery, WithoutADeviceOnlyTheRuntimeIsLoaded) {
  EXPECT_THAT(probe(home(installation("cann")) + " STANDIN_DEVICES=0"),
              AllOf(WorksOnTheCpuBecause("no device"), HasSubstr("start-ups: 0")));
  EXPECT_THAT(probe(home(installation("older")) + " STANDIN_DEVICES=-1"),
              AllOf(WorksOnTheCpuBecause("507899"), HasSubstr("there is no driver")));
}

TEST_F(Discovery, AnOperatorThatWasNotSplitOffIsFoundInTheOlderLibrary) {
  EXPECT_THAT(probe(home(installation("partial"))), HasSubstr("mixed: -1 -2 by forward"));
}

TEST_F(Discovery, AnOlderInstallationLacksOnlyWhatItLacks) {
  EXPECT_THAT(probe(home(installation("older"))),
              AllOf(HasSubstr("backend: npu"), HasSubstr("start-ups: 1"),
                    HasSubstr("mixed: -1 -2 by fallback"),
                    testing::ContainsRegex("aclrtResetDeviceForce: 207000 [^\n]*does not have")));
}

TEST_F(Discovery, AMissingGetterMakesTheInstallationUnusable) {
  const std::string variables = home(installation("getterless"));
  EXPECT_THAT(probe(variables), WorksOnTheCpuBecause("libnnopbase.so lacks aclGetViewStrides"));
  EXPECT_THAT(probe(variables + " OPENACLNN_BACKEND=npu"), RefusesBecause("aclGetViewStrides"));
}

TEST_F(Discovery, AMissingBaseLibraryIsNamed) {
  install("libacl_rt.so");
  EXPECT_THAT(probe(home(root)), WorksOnTheCpuBecause(root / "lib64/libnnopbase.so"));
}

TEST_F(Discovery, AMissingOperatorLibraryOnlyFallsBack) {
  for (const char* file : {"libacl_rt.so", "libnnopbase.so", "libopapi_math.so"}) install(file);
  EXPECT_THAT(probe(home(root)), AllOf(StartsWith("backend: npu"), HasSubstr("libopapi_nn.so"),
                                       HasSubstr("mixed: -1 -2 by fallback")));
}

TEST_F(Discovery, ADamagedLibraryIsNamedWithTheLoadersWords) {
  std::ofstream(root / "lib64/libacl_rt.so") << "not a library";
  EXPECT_THAT(probe(home(root)), WorksOnTheCpuBecause(root / "lib64/libacl_rt.so: file too short"));
}

TEST_F(Discovery, NoCopyOfOurselvesPassesForTheVendor) {
  for (const char* copy : {OPENACLNN_LIBRARY, OTHER_COPY, THIN_LIBRARY}) {
    SCOPED_TRACE(copy);
    fs::remove(root / "lib64/libacl_rt.so");
    install("libacl_rt.so", copy);
    EXPECT_THAT(probe(home(root)), WorksOnTheCpuBecause("is openaclnn"));
    EXPECT_THAT(probe(shell_word("LD_LIBRARY_PATH=" + (root / "lib64").string())),
                WorksOnTheCpuBecause("is openaclnn"));
    EXPECT_THAT(probe(home(root) + shell_word("LD_LIBRARY_PATH=" + library("cann", ""))),
                MixesOnTheNpu());
  }
}

TEST_F(Discovery, ALibraryThatForwardsToUsDoesNotPassForTheVendor) {
  install("libascendcl.so", FORWARDER);
  const auto passed_over = WorksOnTheCpuBecause("libascendcl.so forwards to openaclnn");
  EXPECT_THAT(probe(home(root)), passed_over);
  // Here its constructor makes the first call.
  EXPECT_THAT(probe("", global(root / "lib64/libascendcl.so")), passed_over);
  EXPECT_THAT(probe(home(root) + shell_word("LD_LIBRARY_PATH=" + library("cann", ""))),
              MixesOnTheNpu());
}

TEST_F(Discovery, AnUnresolvedFunctionDoesNotCostUsALibrary) {
  for (const char* file : {"libacl_rt.so", "libnnopbase.so", "libopapi_math.so"}) install(file);
  install("libopapi_nn.so", UNRESOLVED);
  EXPECT_THAT(probe(home(root)), MixesOnTheNpu());
}

TEST_F(Discovery, NoThreadIsCancelledInsideTheVendor) {
  for (const char* file : {"libnnopbase.so", "libopapi_math.so", "libopapi_nn.so"}) install(file);
  install("libacl_rt.so", CANCEL_STATE);
  EXPECT_THAT(probe(home(root)), HasSubstr("cancellation is off"));
}

TEST_F(Discovery, OurselvesAsTheBaseLibraryMakeTheInstallationUnusable) {
  install("libacl_rt.so");
  install("libnnopbase.so", OPENACLNN_LIBRARY);
  EXPECT_THAT(probe(home(root)), WorksOnTheCpuBecause("libnnopbase.so is openaclnn"));
}

TEST_F(Discovery, OurselvesAsAnOperatorLibraryFallBack) {
  for (const char* file : {"libacl_rt.so", "libnnopbase.so", "libopapi_math.so"}) install(file);
  install("libopapi_nn.so", OPENACLNN_LIBRARY);
  EXPECT_THAT(probe(home(root)), HasSubstr("mixed: -1 -2 by fallback"));
}

TEST(Loading, WorksInEveryOrderAndScope) {
  for (const char* name : {"cann", "symbolic"}) {
    const std::string vendor = library(name, "libopapi_nn.so");
    const std::string us = OPENACLNN_LIBRARY;
    for (const std::string& order :
         {global(us), local(vendor), global(vendor), global(us) + local(vendor),
          global(us) + global(vendor), local(us) + global(vendor), global(vendor) + global(us)}) {
      EXPECT_THAT(probe(home(installation(name)), order), MixesOnTheNpu()) << order;
    }
  }
}

TEST(Loading, ThreadsMayRaceToMakeTheFirstCall) {
  EXPECT_THAT(probe(home(installation("cann")) + " PROBE_RACE=1", global(OPENACLNN_LIBRARY)),
              MixesOnTheNpu());
}

TEST(Loading, SurvivesAnOlderRuntimeThatCallsOurNames) {
  EXPECT_THAT(probe(home(installation("older")), global(OPENACLNN_LIBRARY)),
              AllOf(HasSubstr("start-ups: 1"), HasSubstr("mixed: -1 -2")));
}

TEST(Loading, PrefersTheInstallationThatIsLoadedAlready) {
  EXPECT_THAT(probe(home(installation("cann")), local(library("symbolic", "libacl_rt.so"))),
              AllOf(MixesOnTheNpu(), HasSubstr(library("symbolic", "libopapi_nn.so"))));
}

// The vendor's constructors then run before ours.
TEST(Loading, WorksLinkedAheadOfTheVendor) {
  EXPECT_THAT(probe("", "", LINKED_PROBE), MixesOnTheNpu());
}

TEST(Loading, TheCpuRefusesToFeedTheVendorsOperators) {
  const std::string us = OPENACLNN_LIBRARY;
  const std::string vendor = library("cann", "libopapi_nn.so");
  EXPECT_THAT(probe("OPENACLNN_BACKEND=cpu", "", LINKED_PROBE), RefusesBecause("libnnopbase.so"));
  EXPECT_THAT(probe("STANDIN_DEVICES=0", global(us) + local(vendor)),
              RefusesBecause("libnnopbase.so"));
  // Out of the global scope, our handles reach nobody else.
  EXPECT_THAT(probe("OPENACLNN_BACKEND=cpu", local(vendor)),
              WorksOnTheCpuBecause("OPENACLNN_BACKEND"));
}

}  // namespace
}  // namespace openaclnn::test
