#include "recorder/log/cuts.hpp"

#include <capnp/any.h>
#include <capnp/serialize.h>

#include <set>

#include "recorder/log/log.capnp.h"

namespace cairn {
namespace {

// A shorter one does not repay its code table.
constexpr std::size_t long_column_bytes = 200;

using Bytes = kj::ArrayPtr<const kj::byte>;

Bytes bytes_of(schema::Column::Reader column) {
  return capnp::AnyStruct::Reader(column)
      .getPointerSection()[0]
      .getAs<capnp::AnyList>()
      .getRawBytes();
}

std::vector<Bytes> columns_of(schema::Record::Reader record) {
  if (record.isResults())
    return {capnp::AnyList::Reader(record.getResults().getRejected()).getRawBytes(),
            record.getResults().getChecks(), record.getResults().getKeyframe()};
  const auto inputs = record.getInputs();
  std::vector<Bytes> columns{bytes_of(inputs.getActionCounts()), bytes_of(inputs.getPlayers()),
                             bytes_of(inputs.getDeeds()), bytes_of(inputs.getVerbs())};
  for (const auto arguments : inputs.getArguments()) columns.push_back(bytes_of(arguments));
  return columns;
}

}  // namespace

std::vector<std::size_t> column_cuts(std::string_view records) {
  const auto* const first = reinterpret_cast<const capnp::word*>(records.data());
  const auto* const last = first + records.size() / sizeof(capnp::word);
  std::set<std::size_t> cuts;
  for (const capnp::word* next = first; next != last;) {
    capnp::FlatArrayMessageReader message({next, last}, {.traversalLimitInWords = UINT32_MAX});
    for (const Bytes column : columns_of(message.getRoot<schema::Record>())) {
      if (column.size() < long_column_bytes) continue;
      const auto start = static_cast<std::size_t>(column.asChars().begin() - records.data());
      cuts.insert({start, start + column.size()});
    }
    next = message.getEnd();
  }
  return {cuts.begin(), cuts.end()};
}

}  // namespace cairn
