/* The lifetimes of processes, threads and images. */
#pragma once

#include "model/table/gb-table.h"

extern const GbTable gb_table_processes;
extern const GbTable gb_table_threads;
extern const GbTable gb_table_images;
