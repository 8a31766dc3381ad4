#include "harness/cli/story_text.hpp"

#include <fmt/format.h>

#include "harness/cli/terminal.hpp"
#include "harness/kit/items.hpp"
#include "harness/report/describe.hpp"

namespace cairn::cli {

void print_story(const Story& story, const GameInfo& info) {
  print_line(describe_item(story.item), colour_of_rarity(story.item["rarity"].text()));
  if (const std::string rolls = describe_rolls(story.item); !rolls.empty())
    print_line("  " + rolls);
  for (const Chapter& chapter : story.chapters) {
    print_line(fmt::format("  {:<20} {}", describe_tick(chapter.tick, info), chapter.text));
    for (const std::string& draw : chapter.draws) print_line("      " + draw);
  }
}

}  // namespace cairn::cli
