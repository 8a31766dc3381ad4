#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/starter/starter.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

Exit init(Flags& flags, const Kits& /*kits*/) {
  std::string language;
  std::string folder = ".";
  bool json = false;
  flags.text("LANGUAGE", "", "One of " + join(starter_languages(), ", "), language);
  flags.require("LANGUAGE");
  flags.text("DIR", "", "Where to write (default: here)", folder);
  declare_json(flags, json);
  flags.parse();

  const Starter starter = starter_for(lowercase(language));
  write_starter(starter, folder);
  if (json) {
    List files;
    for (const auto& [path, text] : starter.files) files.emplace_back(path);
    print_json(Object{{"files", files},
                      {"build", starter.build},
                      {"exec", starter.exec},
                      {"test", starter.test}});
    return Exit::ok;
  }
  const std::string exec = " --exec " + shell_word(starter.exec);
  Lines lines;
  if (folder != ".") lines.push_back({"first", "cd " + shell_word(folder)});
  if (!starter.build.empty()) lines.push_back({"build", starter.build});
  lines.insert(lines.end(), {{"check", "cairn conform" + exec},
                             {"find", "cairn fuzz" + exec},
                             {"mend", "take the comment sign from the line that ends in MEND"},
                             {"keep", "cairn accept findings" + exec},
                             {"test", starter.test}});
  print_line(
      "wrote a small game with one bug, cairn's library, a test and a CI job; put your own "
      "game in its place");
  print(to_text(lines));
  return Exit::ok;
}

}  // namespace cairn::cli
