#pragma once

#include "import/source/gb-binary.h"

/* Gives @listing the instructions of its function, or a note on why it has none. */
void gb_disassemble (GbListing *listing, GbBinary *binary);
