#include "harness/replay/import_stream.hpp"

#include <deque>
#include <filesystem>
#include <future>

#include "recorder/io/files.hpp"
#include "recorder/log/live_log.hpp"
#include "recorder/log/text_parser.hpp"
#include "sim/core/error.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_logs_sealing = 16;

// An outside server prints a tick's actions before it plays them. If nothing follows them, it may
// have died in that tick, whose loot is then unknown rather than none.
TickRecord as_last(TickRecord tick) {
  if (tick.loot.empty() && !tick.hash && tick.keyframe.empty())
    tick = {tick.tick, tick.actions, false};
  return tick;
}

struct OpenRun {
  OpenRun(const std::string& path, const Header& header, bool numbered,
          const LiveLog::ErrorSink& on_error)
      : about{path, header.seed, 0, ""},
        log(path, Overwrite::no, header, on_error),
        parser(header.info, numbered, [this](const TickRecord& tick) { log.append(tick); }) {}

  void seal() { log.seal(about.stop); }

  ImportedRun about;
  LiveLog log;
  TextParser parser;
};

class Importer {
 public:
  Importer(const std::string& folder, Games& games, const RunChoice& choice,
           const StreamListener& listener)
      : folder_(folder), games_(games), choice_(choice), listener_(listener) {}

  StreamTally run(LineReader& lines) {
    lines.before_waiting = [this] { write_out(); };
    while (lines.next()) {
      try {
        take(lines);
      } catch (const Error& error) {
        complain(error.what());
        close(stop::salvaged, /*keep_open_tick=*/false);
      }
    }
    close(stop::stopped, /*keep_open_tick=*/true);
    sealing_.clear();
    return {runs_, skipped_lines_, errors_};
  }

 private:
  void take(const LineReader& lines) {
    const std::string_view text = lines.text();
    const bool opens_as_ours = text.starts_with(R"({"tick")") || text.starts_with(R"({"cairn")");
    Value line;
    try {
      if (text.starts_with('{')) line = lines.json();
    } catch (const Error&) {
      if (opens_as_ours) throw;
    }
    if (is_header_line(line)) return open(line, lines.place());
    if (!open_ || !is_tick_line(line)) return static_cast<void>(++skipped_lines_);
    unwritten_ = true;
    open_->parser.read(std::move(line), lines.place());
    if (const auto reason = open_->parser.stop_reason()) close(*reason, /*keep_open_tick=*/false);
  }

  void open(const Value& line, const std::string& place) {
    close(stop::stopped, /*keep_open_tick=*/true);
    const Header header = complete_header(line, place, games_, choice_);
    std::filesystem::path path;
    std::error_code ignored;
    do {
      path = std::filesystem::path(folder_) / fmt::format("{:06}-{}.cairn", ++number_, header.seed);
    } while (std::filesystem::exists(path, ignored));
    open_ = std::make_unique<OpenRun>(path.string(), header, line["numbered"].flag(),
                                      [this](const std::string& error) { complain(error); });
  }

  void write_out() {
    if (!open_ || !std::exchange(unwritten_, false)) return;
    const TickRecord* tick = open_->parser.open_tick();
    tick != nullptr ? open_->log.sketch(as_last(*tick)) : open_->log.flush();
  }

  // Sealing compresses hard, so it is done beside the reading.
  void close(const std::string& reason, bool keep_open_tick) {
    if (!open_) return;
    if (const TickRecord* tick = open_->parser.open_tick(); tick != nullptr && keep_open_tick)
      open_->log.append(as_last(*tick));
    open_->about.ticks = open_->log.ticks();
    open_->about.stop = reason;
    open_->log.flush();
    listener_.on_run(open_->about);
    ++runs_;
    if (sealing_.size() == most_logs_sealing) sealing_.pop_front();
    sealing_.push_back(std::async(std::launch::async, [run = std::move(open_)]() mutable {
      std::exchange(run, nullptr)->seal();
    }));
  }

  void complain(const std::string& error) {
    ++errors_;
    listener_.on_error(error);
  }

  const std::string& folder_;
  Games& games_;
  const RunChoice& choice_;
  const StreamListener& listener_;
  std::int64_t number_ = 0;
  std::int64_t runs_ = 0;
  std::int64_t skipped_lines_ = 0;
  std::atomic<std::int64_t> errors_ = 0;
  bool unwritten_ = false;
  std::unique_ptr<OpenRun> open_;
  std::deque<std::future<void>> sealing_;
};

}  // namespace

StreamTally import_stream(const std::string& path, const std::string& folder, Games& games,
                          const RunChoice& choice, const StreamListener& listener) {
  const auto input = open_input(path);
  make_folder(folder);
  LineReader lines(*input, input_name(path));
  return Importer(folder, games, choice, listener).run(lines);
}

}  // namespace cairn
