// One command's flags. A name without dashes is a positional argument.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cairn {

// Thrown by `parse` once it has printed the help.
struct HelpShown : std::exception {};

class Flags {
 public:
  using Take = std::function<void(const std::string&)>;

  Flags(const std::string& command, const std::string& summary, const std::string& example,
        std::vector<std::string> args);
  ~Flags();

  void flag(const std::string& names, bool& given, const std::string& help);
  void one(const std::string& names, const std::string& value_name, const std::string& help,
           const Take& take);
  void many(const std::string& names, const std::string& value_name, const std::string& help,
            std::vector<std::string>& values);

  void text(const std::string& names, const std::string& value_name, const std::string& help,
            std::string& value) {
    one(names, value_name, help, [&value](const std::string& given) { value = given; });
  }
  // One of these words.
  void choice(const std::string& name, const std::vector<std::string>& words,
              const std::string& help, std::string& value);
  // `Number` may be optional.
  template <class Number>
  void whole(const std::string& name, const std::string& help, Number& value, std::int64_t min,
             std::int64_t max) {
    one(name, "N", help, [name, min, max, &value](const std::string& given) {
      value = static_cast<Number>(read_whole(name, given, min, max));
    });
  }
  template <class Number>
  void real(const std::string& name, const std::string& value_name, const std::string& help,
            Number& value, double min) {
    one(name, value_name, help,
        [name, min, &value](const std::string& given) { value = read_real(name, given, min); });
  }

  // These are about flags that were declared before.
  void require(const std::string& name);
  void exclude(const std::string& name, const std::vector<std::string>& others);

  // Throws Error, or HelpShown.
  void parse();
  // Those of these that were given, for a command that is suggested to the user.
  std::string given(const std::vector<std::string>& names) const;

 private:
  // CLI11's own readers wrap -1 round, take 010 for octal, and let NaN through a range.
  static std::int64_t read_whole(const std::string& name, const std::string& text, std::int64_t min,
                                 std::int64_t max);
  static double read_real(const std::string& name, const std::string& text, double min);

  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace cairn
