// A log into its text form: JSON Lines that lose nothing.
#pragma once

#include "recorder/log/reader.hpp"
#include "recorder/log/writer.hpp"

namespace cairn {

Value action_line(Tick tick, const Action& action, const std::vector<Verb>& verbs);
Value event_line(Tick tick, const Event& event);

// A torn or damaged log is written as far as it is sound, and ends as salvaged.
void write_text_form(LogReader& log, const ByteSink& sink);

}  // namespace cairn
