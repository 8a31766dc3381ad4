// A tiny game with holdings and a ledger and no checks of its own, with the fault that $FAULT
// names.
#pragma once

#include "harness/cairn.hpp"

bool has_fault(std::string_view name);
cairn::Kit market_kit();
