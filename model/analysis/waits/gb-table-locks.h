/* Lock Contention: the waits for a lock that another thread of the same process released. */
#pragma once

#include "model/table/gb-table.h"

extern const GbTable gb_table_locks;
