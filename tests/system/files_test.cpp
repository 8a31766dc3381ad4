// Streams that are closed or shared, disks that are full, and power that fails.
#include <sys/syscall.h>
#include <unistd.h>

#include "recorder/io/output_file.hpp"
#include "sim/core/text.hpp"
#include "tests/testing.hpp"

namespace {
std::vector<std::string>* synced_paths = nullptr;
}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int descriptor) {
  if (synced_paths != nullptr)
    synced_paths->push_back(
        std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor)));
  return static_cast<int>(syscall(SYS_fsync, descriptor));
}

namespace cairn::test {
namespace {

using Disk = CommandTest;

TEST_F(Disk, ANewFileIsSyncedAndThenItsFolder) {
  must("mkdir runs");
  std::vector<std::string> synced;
  OutputFile file(path("runs/log"), Overwrite::no);
  synced_paths = &synced;
  file.commit();
  synced_paths = nullptr;
  EXPECT_THAT(synced, ElementsAre(HasSubstr("runs/.cairn-"), testing::EndsWith("/runs")));
}

TEST_F(Disk, NothingMeantForAClosedStreamLandsInALog) {
  must("cairn record --seed 1 --ticks 9 -o sound");
  for (const char* closed : {">&-", "<&- >&-", ">&- 2>&-", "<&- >&- 2>&-"}) {
    exits(2, fmt::format("cairn record --seed 1 --ticks 9 --force -o log {}", closed));
    exits(0, "cmp log sound");
  }
  exits(0, "cairn record --ticks 9 --force -o log 2>&- && cairn replay log");
}

TEST_F(Disk, AStreamGivenByItsPathIsWrittenToAndNotReplaced) {
  must("cairn record --seed 1 --ticks 9 -o log");
  for (const char* stream : {"/dev/stdout >> out", "/dev/fd/3 3>> out >&3"}) {
    must(fmt::format("echo earlier > out; cairn replay log --junit {}", stream));
    EXPECT_THAT(read("out"), testing::ContainsRegex("^earlier\nlog: match.*<testsuites>"));
  }
  must("cairn export log -o /dev/stdout > text && cairn export log | cmp - text");
}

TEST_F(Disk, ARunThatDoesNotFitIsNotCalledFinished) {
  must("cairn record --seed 1 --bots 8 -o log && cairn export log -o text");
  EXPECT_THAT(exits(2, "ulimit -f 6; cairn import text --out runs"),
              AllOf(HasSubstr("File too large"), HasSubstr(", torn\n0 runs stored")));
}

TEST_F(Disk, AnUpdateThatCannotBeWrittenIsNoFinding) {
  record_pit();
  const std::string before = read("pit.cairn");
  EXPECT_THAT(
      exits(2, "(ulimit -f 0; FAULT=loot faulty replay pit.cairn --update loot 2>&1) | cat"),
      HasSubstr("pit.cairn: cannot write: File too large; it is not updated"));
  EXPECT_EQ(read("pit.cairn"), before);
}

TEST_F(Disk, SkippableFramesOfALogArePassedOver) {
  record_pit();
  const std::string log = read("pit.cairn");
  const std::string note =
      std::string("\x5A\x2A\x4D\x18\x00\x00\x01\x00", 8) + std::string(65'536, 'n');
  const std::size_t last = log.rfind("\x28\xB5\x2F\xFD");
  write("noted", note + log.substr(0, last) + note + note + log.substr(last) + note);
  exits(0, "cairn export noted | cmp - <(cairn export pit.cairn)");
  for (const std::size_t kept : {5U, 100U}) {
    write("cut", log.substr(0, last) + note.substr(0, kept));
    EXPECT_THAT(exits(3, "faulty replay cut"), HasSubstr(fmt::format("torn at byte {}", last)));
  }
}

}  // namespace
}  // namespace cairn::test
