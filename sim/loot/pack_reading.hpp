// The shapes that recur in a pack's JSON files.
#pragma once

#include <optional>

#include "sim/core/catalog.hpp"
#include "sim/core/draws.hpp"
#include "sim/core/game.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn::loot {

// Nothing, after an error, if the file is missing or is not JSON.
std::optional<Value> read_document(const Files& files, const std::string& name, Problems& problems);

// `[min, max]`, or one number for both.
Range read_range(const Node& node, std::int64_t least);
int read_number(const Node& node, std::int64_t least);

// Adds what `read` makes of each object in a list, under the object's id.
template <class Definition, class Read>
void read_definitions(const Node& list, Catalog<Definition>& catalog, const Read& read) {
  for (const Node& element : list.list()) {
    Definition definition;
    if (element.expect_object()) {
      definition.id = element["id"].name();
      read(element.about(definition.id), definition);
    }
    const std::string id = definition.id;
    if (!catalog.add(std::move(definition)) && !id.empty()) {
      element.about(id).error("repeated id " + quote(id));
    }
  }
}

template <class Definition>
std::optional<std::size_t> read_reference(const Node& node, std::string_view what,
                                          const Catalog<Definition>& catalog) {
  const std::string id = node.name();
  if (id.empty()) return std::nullopt;
  const auto place = catalog.place_of(id);
  // An empty catalog comes of a file that could not be read, which is error enough.
  if (!place && (catalog.size() > 0 || !node.has_errors())) node.error(catalog.unknown(what, id));
  return place;
}

}  // namespace cairn::loot
