/* Thread Timeline: a row for each thread, so that a filter chooses the tracks. */
#pragma once

#include "model/table/gb-table.h"

extern const GbTable gb_table_tracks;
