#include "harness/process/firsts.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "recorder/io/files.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_firsts_of_a_sort = 1'000'000;

Firsts* current_firsts = nullptr;

}  // namespace

Firsts::Firsts() : file_(memfd_create("firsts", MFD_CLOEXEC)) {
  if (file_.get() < 0 || fcntl(file_, F_SETFL, O_APPEND) != 0)
    fail_system("a file in memory", "create");
  current_firsts = this;
}

Firsts::~Firsts() { current_firsts = nullptr; }

bool Firsts::are_wanted() { return current_firsts != nullptr; }

void Firsts::set_run(std::int64_t run) {
  if (are_wanted()) current_firsts->run_ = run;
}

void Firsts::note(std::string_view what, std::string_view name) {
  if (!are_wanted()) return;
  Firsts& own = *current_firsts;
  auto sort = own.known_.find(what);
  if (sort == own.known_.end()) sort = own.known_.emplace(what, Names()).first;
  if (sort->second.contains(name) || sort->second.size() == most_firsts_of_a_sort) return;
  const When when = sort->second[std::string(name)] = {own.elapsed_s(), own.run_ + 1};
  // A game's text need not be UTF-8, so it goes as it is, after its length.
  const std::string record =
      fmt::format("{} {} {} {}\n{}{}", static_cast<std::int64_t>(when.seconds * 1e6), when.run,
                  what.size(), name.size(), what, name);
  // A limit on the size of files must not hide a finding.
  [[maybe_unused]] const ssize_t written = write(own.file_, record.data(), record.size());
}

void Firsts::catch_up() {
  struct stat status {};
  fstat(file_, &status);
  std::string news(static_cast<std::size_t>(status.st_size - read_bytes_), '\0');
  news.resize(static_cast<std::size_t>(
      std::max<ssize_t>(pread(file_, news.data(), news.size(), read_bytes_), 0)));
  for (std::string_view rest = news; rest.find('\n') != std::string_view::npos;) {
    const std::size_t text = rest.find('\n') + 1;
    const std::vector<std::string_view> heading = split(rest.substr(0, text - 1), ' ');
    const auto number = [&](std::size_t place) {
      return parse_integer<std::size_t>(heading.at(place)).value();
    };
    const std::size_t end = text + number(2) + number(3);
    if (end > rest.size()) return;  // It is being written.
    const When when{static_cast<double>(number(0)) / 1e6, static_cast<std::int64_t>(number(1))};
    When& first = known_[std::string(rest.substr(text, number(2)))]
                      .try_emplace(std::string(rest.substr(text + number(2), number(3))), when)
                      .first->second;
    first = {std::min(first.seconds, when.seconds), std::min(first.run, when.run)};
    rest.remove_prefix(end);
    read_bytes_ += static_cast<off_t>(end);
  }
}

std::vector<std::uint64_t> hashes_of_the_lines_in(const Value& reply) {
  std::vector<std::uint64_t> hashes;
  each_line_that_ran(reply, [&](std::string_view key, const std::string& name) {
    hashes.push_back(hash_bytes(name.substr(name.rfind('/') + 1)) + key.size());
  });
  return hashes;
}

void each_line_that_ran(const Value& reply,
                        const std::function<void(std::string_view, const std::string&)>& take) {
  for (const std::string_view key : {ran_key, ran_rejected_key}) {
    for (const auto& [path, lines] : reply[key].members()) {
      for (const Value& line : lines.list()) take(key, fmt::format("{}:{}", path, line.integer()));
    }
  }
}

}  // namespace cairn
