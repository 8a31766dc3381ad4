// What a view is of: parts of the game's observation for its player, or else holdings.
#pragma once

#include "harness/parity/known_fields.hpp"
#include "harness/parity/view_reader.hpp"
#include "harness/replay/playback.hpp"

namespace cairn {

// How a client's picture differs from the server's.
struct Unlike {
  std::vector<std::string> fields;  // "bag[2].quantity: 3 != 4", the server's first.
  std::string item;
  bool is_surplus = false;
};

class Subject {
 public:
  explicit Subject(const ViewHeader& header) : fields(header.fields) {}
  virtual ~Subject() = default;

  // Whether there is anything to see before the player's first action.
  virtual bool is_there_from_the_start() const = 0;
  // Takes in the server's side of now. False if the player is out, or has not come.
  virtual bool look() = 0;
  virtual Value read(const ViewLine& line) = 0;
  // For what `read` gave.
  virtual std::optional<Unlike> compare(const Value& shown) = 0;

  KnownFields fields;
};

// By its first line. Throws Error if the game does not offer that.
std::unique_ptr<Subject> subject_of(const ViewReader& view, Playback& playback,
                                    const GameInfo& info);

}  // namespace cairn
