#include "harness/goods/economy_text.hpp"

#include <sstream>

#include "recorder/io/files.hpp"
#include "recorder/io/line_reader.hpp"
#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_economy_bytes = 4 * limits::mebibyte;
constexpr std::string_view passing_time = "(time)";

std::string spelt(const std::string& name) {
  const bool is_plain = !name.empty() && name == trim(name) && name == printable(name) &&
                        name.find_first_of("\"+,:;#>/(") == std::string::npos;
  return is_plain ? name : to_json(name);
}

// Trimmed. What is in double quotes is not split.
std::vector<std::string_view> parts_of(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  std::size_t begin = 0;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_quoted && text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && text.substr(i).starts_with(separator)) {
      parts.push_back(trim(text.substr(begin, i - begin)));
      begin = i + separator.size();
      i = begin - 1;
    }
  }
  parts.push_back(trim(text.substr(begin)));
  return parts;
}

std::string read_name(std::string_view text) {
  if (text.empty()) fail("a name is missing");
  if (!text.starts_with('"') && text.find(',') != std::string_view::npos)
    fail("{} has a comma: join kinds or verbs with +, and put a name that has one in quotes",
         quote(text));
  return text.starts_with('"') ? parse_json(text, "a name in quotes").text() : std::string(text);
}

Term read_term(std::string_view text) {
  const std::string_view amount = text.substr(0, text.find_first_of(" \t"));
  const std::vector<std::string_view> ends = parts_of(amount, "..");
  const auto least = parse_integer<std::int64_t>(ends.front());
  const auto most = parse_integer<std::int64_t>(ends.back());
  if (amount == text || (amount != "some" && (!least || !most || ends.size() > 2 || *least < 0 ||
                                              *most < 1 || *least > *most)))
    fail(R"({} is no amount and kind, such as "3 ore", "2..5 ore" or "some ore")", quote(text));
  return {read_name(trim(text.substr(amount.size()))), least.value_or(1),
          most.value_or(Term::unbounded)};
}

Terms read_terms(std::string_view text) {
  Terms terms;
  if (text == "nothing") return terms;
  for (const std::string_view term : parts_of(text, "+"))
    term == "anything" ? static_cast<void>(terms.is_anything = true)
                       : terms.list.push_back(read_term(term));
  return terms;
}

FlowRule read_rule(std::string_view line) {
  const auto clauses = parts_of(parts_of(line, "#").front(), ";");
  const auto halves = parts_of(clauses.front(), ":");
  const auto sides = parts_of(halves.back(), "->");
  if (halves.size() != 2 || sides.size() != 2)
    fail(R"(expected VERB: SPENT -> MADE, such as "buy: 5 gold -> 1 ore", and not {})",
         quote(line));
  if (clauses.size() > 2 || (clauses.size() == 2 && clauses.back() != "varies"))
    fail(R"(only "varies" may follow a semicolon)");
  FlowRule rule{{}, read_terms(sides[0]), read_terms(sides[1]), clauses.size() == 2};
  for (const std::string_view verb : parts_of(halves[0], "+")) {
    if (verb != passing_time) rule.verbs.push_back(read_name(verb));
  }
  std::ranges::sort(rule.verbs);
  return rule;
}

}  // namespace

std::string verbs_in_words(const std::vector<std::string>& verbs) {
  std::vector<std::string> names;
  std::ranges::transform(verbs, std::back_inserter(names), spelt);
  return verbs.empty() ? std::string(passing_time) : join(names, " + ");
}

std::string to_text(const Terms& terms) {
  std::vector<std::string> parts;
  for (const auto& [kind, least, most] : terms.list)
    parts.push_back((most == Term::unbounded ? "some "
                     : least == most         ? fmt::format("{} ", least)
                                             : fmt::format("{}..{} ", least, most)) +
                    spelt(kind));
  if (terms.is_anything) parts.emplace_back("anything");
  return parts.empty() ? "nothing" : join(parts, " + ");
}

std::string to_text(const FlowRule& rule) {
  return fmt::format("{}: {} -> {}{}", verbs_in_words(rule.verbs), to_text(rule.spent),
                     to_text(rule.made), rule.varies ? "; varies" : "");
}

FlowRules read_economy(const std::string& path) {
  std::string content = read_text_file(path, most_economy_bytes);
  // Or else the file would be one line, and most likely a comment.
  if (content.find('\n') == std::string::npos) std::ranges::replace(content, '\r', '\n');
  std::istringstream text(content);
  FlowRules economy{{}, path};
  for (LineReader lines(text, path); lines.next();) {
    try {
      economy.rules.push_back(read_rule(lines.text()));
    } catch (const Error& error) {
      fail("{}: {}", lines.place(), error.what());
    }
  }
  return economy;
}

}  // namespace cairn
