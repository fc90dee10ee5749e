#pragma once

#include "model/table/gb-table.h"

extern const GbTable gb_table_packets;

/* As the schema of pktmon's events words it, or else the number. */
char *gb_packets_name_drop_reason (const GbTrace *trace, guint32 reason);
