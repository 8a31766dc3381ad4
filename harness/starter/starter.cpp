#include "harness/starter/starter.hpp"

#include <filesystem>

#include "harness/report/lines.hpp"
#include "recorder/io/files.hpp"
#include "recorder/io/output_file.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

Files starter_files();  // The build embeds them, each below its language.

namespace {

constexpr std::string_view manifest = "/starter.json";

std::string workflow_for(const Starter& starter, const List& set_up) {
  std::string steps;
  for (const Value& line : set_up) steps += fmt::format("      {}\n", line.text());
  return fmt::format(R"(# It expects cairn's archive in tools/.
name: loot
on: [push, pull_request]

jobs:
  loot:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
{}      - name: Unpack cairn, and build the game
        run: |
          tar -xzf tools/cairn-*.tar.gz -C "$RUNNER_TEMP" --strip-components 1
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
{}      - name: Replay the tests
        run: |
          {}
      - name: Fuzz
        run: |
          cairn fuzz --exec {} --time 120 --html fuzz.html
      - name: Keep the report and the failing logs
        if: ${{{{ !cancelled() }}}}
        uses: actions/upload-artifact@v4
        with:
          name: cairn
          path: |
            fuzz.html
            findings/
)",
                     steps,
                     starter.build.empty() ? "" : fmt::format("          {}\n", starter.build),
                     starter.test, shell_word(starter.exec));
}

}  // namespace

std::vector<std::string> starter_languages() {
  std::vector<std::string> languages;
  for (const auto& [path, text] : starter_files()) {
    if (path.ends_with(manifest)) languages.push_back(path.substr(0, path.find('/')));
  }
  return languages;
}

Starter starter_for(const std::string& language) {
  const std::vector<std::string> languages = starter_languages();
  if (!contains(languages, language))
    fail("there is no starter for {}; there are {}", quote(language), join(languages, ", "));
  Files all = starter_files();
  const Value told = parse_json(all.extract(language + std::string(manifest)).mapped(), language);
  Starter starter{{}, told["build"].text(), told["exec"].text(), told["test"].text()};
  for (auto& [path, text] : all) {
    if (path.starts_with(language + '/'))
      starter.files[path.substr(language.size() + 1)] = std::move(text);
  }
  starter.files[".github/workflows/loot.yml"] = workflow_for(starter, told["ci"].list());
  starter.files["replays/.gitkeep"];
  return starter;
}

void write_starter(const Starter& starter, const std::string& folder) {
  const std::filesystem::path root = folder;
  for (const auto& [path, text] : starter.files) {
    if (std::error_code ignored; exists(symlink_status(root / path, ignored)))
      fail("{}: it exists already, so nothing was written; name an empty folder",
           (root / path).string());
  }
  for (const auto& [path, text] : starter.files) {
    make_folder((root / path).parent_path());
    OutputFile file(root / path, Overwrite::no);
    file.write(text);
    file.commit();
    if (text.starts_with("#!"))
      permissions(root / path, std::filesystem::perms::owner_exec,
                  std::filesystem::perm_options::add);
  }
}

}  // namespace cairn
