#pragma once

#include "tests/symbols/gb-symbol-fixture.h"

/* Writes @name in the test's folder, as 7z if it ends so and otherwise as zip. The arguments are pairs of a
 * member's name and its GBytes. Returns the path. */
char *gb_archive_write (const char *name, ...) G_GNUC_NULL_TERMINATED;
/* A cab with one small file, compressed with MSZIP. */
GBytes *gb_archive_make_cab (const char *member_name, GBytes *contents);
