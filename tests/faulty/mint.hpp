// A tiny game that stores its purses in files, with the fault that $FAULT names.
#pragma once

#include "harness/cairn.hpp"

cairn::Kit mint_kit();
