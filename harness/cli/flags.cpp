#include "harness/cli/flags.hpp"

#include <CLI/CLI.hpp>

#include "harness/cli/terminal.hpp"
#include "harness/report/lines.hpp"
#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr double most_real = 1e9;

// An empty value is mostly a shell variable that was never set.
void refuse_empty(const std::string& names, const std::string& value) {
  if (value.empty()) fail("{}: the value is empty", names);
}

}  // namespace

struct Flags::Parser {
  CLI::App app;
  std::vector<std::string> args;
};

Flags::Flags(const std::string& command, const std::string& summary, const std::string& example,
             std::vector<std::string> args)
    : parser_(new Parser{CLI::App(summary, command), std::move(args)}) {
  parser_->app.footer("Example:\n  " + example);
}

Flags::~Flags() = default;

void Flags::flag(const std::string& names, bool& given, const std::string& help) {
  parser_->app.add_flag(names, given, help);
}

void Flags::one(const std::string& names, const std::string& value_name, const std::string& help,
                const Take& take) {
  const Take checked = [names, take](const std::string& value) {
    refuse_empty(names, value);
    take(value);
  };
  parser_->app.add_option_function(names, checked, help)->type_name(value_name);
}

void Flags::many(const std::string& names, const std::string& value_name, const std::string& help,
                 std::vector<std::string>& values) {
  // The raw callback, since CLI11 would split a value in brackets at its commas.
  const CLI::callback_t take = [names, &values](const CLI::results_t& given) {
    for (const std::string& value : given) refuse_empty(names, value);
    values = given;
    return true;
  };
  CLI::Option* option =
      parser_->app.add_option(names, take, help)->type_name(value_name)->take_all();
  if (!names.starts_with('-') || value_name.ends_with("..."))
    option->expected(1, -1)->allow_extra_args();
}

void Flags::choice(const std::string& name, const std::vector<std::string>& words,
                   const std::string& help, std::string& value) {
  parser_->app.add_option(name, value, help)
      ->type_name(join(words, "|"))
      ->check(CLI::IsMember(words).description(""));
}

void Flags::require(const std::string& name) { parser_->app.get_option(name)->required(); }

void Flags::exclude(const std::string& name, const std::vector<std::string>& others) {
  for (const std::string& other : others) parser_->app.get_option(name)->excludes(other);
}

void Flags::parse() {
  std::reverse(parser_->args.begin(), parser_->args.end());
  try {
    parser_->app.parse(parser_->args);
  } catch (const CLI::CallForHelp&) {
    print(parser_->app.help());
    throw HelpShown();
  } catch (const CLI::ParseError& error) {
    // A misspelt flag is the likely cause of whatever else is wrong.
    if (const auto extras = parser_->app.remaining(); !extras.empty())
      fail("not expected: {}\nSee `{} --help`.", join(extras, " "), parser_->app.get_name());
    fail("{}\nSee `{} --help`.", error.what(), parser_->app.get_name());
  }
}

std::string Flags::given(const std::vector<std::string>& names) const {
  std::string words;
  for (const std::string& name : names) {
    const CLI::Option* option = parser_->app.get_option(name);
    for (const std::string& value : option->results())
      words += ' ' + name + (option->get_expected_max() > 0 ? ' ' + shell_word(value) : "");
  }
  return words;
}

std::int64_t Flags::read_whole(const std::string& name, const std::string& text, std::int64_t min,
                               std::int64_t max) {
  const auto number = parse_integer<std::int64_t>(text);
  if (!number || *number < min || *number > max)
    fail("{} {}: expected a whole number from {} to {}", name, quote(text), min, max);
  return *number;
}

double Flags::read_real(const std::string& name, const std::string& text, double min) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() ||
      !(number >= min && number <= most_real)) {
    fail("{} {}: expected a number from {} to {}", name, quote(text), min, most_real);
  }
  return number;
}

}  // namespace cairn
