#include "recorder/live/view_writer.hpp"

#include <fmt/format.h>

#include "recorder/io/files.hpp"
#include "sim/core/find.hpp"
#include "sim/core/hash.hpp"
#include "sim/core/json.hpp"

namespace cairn {
namespace {

// So that the view of a client that is killed still says about how far it got.
constexpr Tick ticks_between_marks = 200;

}  // namespace

// The run's name is the server's text, and so is no part of a path as it stands.
ViewWriter::ViewWriter(Client& client, const std::string& folder)
    : client_(client),
      path_(fmt::format("{}/player-{}-{:08x}.jsonl", folder, client.welcome().player,
                        hash_bytes(client.welcome().run) >> 32U)) {
  make_folder(folder);
  client.on_update = [this](const wire::Update& update) { note(update); };
}

void ViewWriter::finish() {
  if (file_) write(Object{{"tick", *client_.last_tick()}});
}

void ViewWriter::note(const wire::Update& update) {
  const wire::Welcome& welcome = client_.welcome();
  if (!file_) {
    file_.emplace(path_, Overwrite::no);
    write(Object{{"cairn_view", view_version},
                 {"game", welcome.info.game},
                 {"run", welcome.run},
                 {"player", welcome.player}});
    file_->commit();
  }
  Value line = Object{{"tick", update.tick}};
  const auto is_loot = [&](const Member& part) { return contains(welcome.info.view, part.key); };
  if (std::any_of(update.changed.begin(), update.changed.end(), is_loot)) {
    for (const std::string& part : welcome.info.view) line.set(part, client_.picture()[part]);
  }
  if (line.members().size() > 1 || update.tick % ticks_between_marks == 0) write(line);
}

void ViewWriter::write(const Value& line) { file_->write(to_json(line) + '\n'); }

}  // namespace cairn
