#pragma once

#include "model/tables/gb-table.h"

extern const GbTable gb_table_generic_events;
extern const GbTable gb_table_kernel_events;
extern const GbTable gb_table_marks;
