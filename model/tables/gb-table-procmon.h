#pragma once

#include "model/tables/gb-table.h"

extern const GbTable gb_table_procmon;
