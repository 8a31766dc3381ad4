#include <zstd.h>

#include <numeric>
#include <sstream>

#include "harness/replay/record.hpp"
#include "recorder/log/live_log.hpp"
#include "recorder/log/reader.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

using Frames = std::vector<std::string>;

Header small_header() {
  const GameInfo info{.game = "g",
                      .verbs = {{"go",
                                 {{"x"},
                                  {"r", ArgumentKind::real},
                                  {"to", ArgumentKind::name},
                                  {"with", ArgumentKind::json}}}},
                      .loot_events = {"drop"}};
  return make_header(info, {{"a.txt", "text"}}, UINT64_MAX, Object{{"k", 1}});
}

// Each tick has a keyframe, and so a frame of its own.
std::vector<TickRecord> small_ticks() {
  std::vector<TickRecord> ticks;
  for (Tick tick = 0; tick < 4; ++tick) {
    const Action plain{1, 0, {INT64_MIN + tick, std::bit_cast<std::int64_t>(0.1)}};
    const Action wordy{UINT32_MAX, 0, {}, {"", "", "é", R"({"a":[1]})"}};
    ticks.push_back({tick,
                     {plain, wordy, plain},
                     true,
                     {1},
                     {{"drop", Object{{"n", tick}}}},
                     7,
                     1'234,
                     fmt::format(R"({{"t":{}}})", tick)});
  }
  return ticks;
}

Frames small_frames() {
  Frames frames;
  LogWriter writer([&](std::string_view frame) { frames.emplace_back(frame); }, small_header(),
                   Packing::small);
  for (const TickRecord& tick : small_ticks()) writer.append(tick);
  writer.finish("stopped");
  return frames;
}

std::string joined(const Frames& frames) {
  return std::accumulate(frames.begin(), frames.end(), std::string());
}

struct Reading {
  std::vector<TickRecord> ticks;
  std::string end;  // The condition, or the error.
};

Reading read_all(const std::string& bytes) {
  Reading reading;
  try {
    LogReader log(std::make_unique<std::istringstream>(bytes), "log");
    EXPECT_EQ(log.header().pack, small_header().pack);
    while (const TickRecord* tick = log.next()) reading.ticks.push_back(*tick);
    reading.end = name_of(log.ending().condition);
  } catch (const Error& error) {
    reading.end = error.what();
  }
  return reading;
}

// The ticks in the frames that end at or before this byte.
std::vector<TickRecord> ticks_before(std::size_t byte) {
  static const Frames frames = small_frames();
  std::vector<TickRecord> ticks;
  std::size_t end = frames[0].size();
  for (const TickRecord& tick : small_ticks()) {
    if ((end += frames.at(ticks.size() + 1).size()) > byte) break;
    ticks.push_back(tick);
  }
  return ticks;
}

TEST(Log, GivesBackAllThatWasWritten) {
  const Reading reading = read_all(joined(small_frames()));
  EXPECT_EQ(reading.end, "sound");
  EXPECT_TRUE(reading.ticks == small_ticks());
}

TEST(Log, CutAtAnyByteIsTornAndKeepsEveryWholeFrame) {
  const std::string bytes = joined(small_frames());
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    const Reading reading = read_all(bytes.substr(0, size));
    ASSERT_THAT(reading.end, HasSubstr("torn")) << size;
    ASSERT_TRUE(reading.ticks == ticks_before(size)) << size;
  }
}

TEST(Log, WithAnyBitFlippedNeverGivesWrongContent) {
  const std::string bytes = joined(small_frames());
  for (std::size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    std::string flipped = bytes;
    flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ (1 << (bit % 8)));
    const Reading reading = read_all(flipped);
    // A few bits of a zstd frame do not affect its content.
    ASSERT_TRUE(reading.ticks == (reading.end == "sound" ? small_ticks() : ticks_before(bit / 8)))
        << bit << ": " << reading.end;
  }
}

TEST(Log, AMissingRepeatedOrSwappedFrameIsSeen) {
  const Frames frames = small_frames();
  for (std::ptrdiff_t i = 0; i < std::ssize(frames); ++i) {
    std::vector<Frames> variants(3, frames);
    variants[0].erase(variants[0].begin() + i);
    variants[1].insert(variants[1].begin() + i, frames[static_cast<std::size_t>(i)]);
    std::iter_swap(variants[2].begin() + i, variants[2].begin() + (i + 1) % std::ssize(frames));
    for (const Frames& variant : variants)
      EXPECT_THAT(read_all(joined(variant)).end, testing::ContainsRegex("torn|damaged")) << i;
  }
}

TEST(Log, TooNewAndNotALogAreToldApart) {
  std::string header = encode(small_header());
  header[header.find(std::string(8, '\xFF')) - 8] =
      2;  // The format version comes just before the seed.
  EXPECT_THAT(read_all(FramePacker(Packing::fast).pack(header)).end, HasSubstr("too new"));
  EXPECT_THAT(read_all("{\"cairn\":1}").end, HasSubstr("not a cairn log"));
  EXPECT_THAT(read_all(FramePacker(Packing::fast).pack("some other file, zipped.")).end,
              HasSubstr("not a cairn log"));
}

TEST(Log, HostileClaimsAreDamage) {
  const std::string header = small_frames()[0];
  FramePacker packer(Packing::fast);
  EXPECT_EQ(read_all(header + packer.pack(encode(End{Tick{1} << 60, Tick{1} << 60, ""}))).end,
            "damaged");
  EXPECT_EQ(read_all(header + packer.pack(encode(Inputs{0, {1 << 20}}))).end, "damaged");
  EXPECT_EQ(read_all(header + packer.pack(encode(Inputs{0, {1}, {1}, {5}}))).end, "damaged");
  const std::string zeros(std::size_t{20} << 20U, '\0');
  std::string bomb(ZSTD_compressBound(zeros.size()), '\0');
  const std::shared_ptr<ZSTD_CCtx> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  bomb.resize(ZSTD_compress2(context.get(), bomb.data(), bomb.size(), zeros.data(), zeros.size()));
  EXPECT_THAT(read_all(bomb).end, HasSubstr("limit"));
}

TEST(LiveLog, HoldsATicksActionsBeforeItIsPlayedAndSealsToTheSameContent) {
  const Shell shell;
  LiveLog log(shell.path("live"), Overwrite::no, small_header(),
              [](const std::string& error) { FAIL() << error; });
  for (const TickRecord& tick : small_ticks()) {
    log.write_ahead(tick);
    const Reading reading = read_all(shell.read("live"));
    EXPECT_EQ(reading.end, "torn");
    EXPECT_TRUE(reading.ticks.back() == (TickRecord{tick.tick, tick.actions, false}));
    log.append(tick);
  }
  log.finish("stopped");
  log.compact();
  EXPECT_EQ(read_all(shell.read("live")).end, "sound");
  EXPECT_TRUE(read_all(shell.read("live")).ticks == small_ticks());
}

}  // namespace
}  // namespace cairn::test
