// The wishing well: throw in coins, and now and then something comes back.
#pragma once

#include <cairn/cairn.hpp>

cairn::Kit well_kit();
