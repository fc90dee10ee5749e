#include "model/gb-built-in-tables.h"

#include "model/analysis/machine/gb-table-boot.h"
#include "model/analysis/regions/gb-table-regions.h"
#include "model/analysis/tracks/gb-table-tracks.h"
#include "model/analysis/waits/gb-table-chain.h"
#include "model/analysis/waits/gb-table-locks.h"
#include "model/definitions/gb-table-files.h"
#include "model/sql/gb-table-sql.h"
#include "model/table/gb-table-registry.h"
#include "model/tables/gb-graphics-tables.h"
#include "model/tables/gb-resource-tables.h"
#include "model/tables/gb-table-activities.h"
#include "model/tables/gb-table-attributed.h"
#include "model/tables/gb-table-counters.h"
#include "model/tables/gb-table-events.h"
#include "model/tables/gb-table-logs.h"
#include "model/tables/gb-table-packets.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-procmon.h"
#include "model/tables/gb-table-sampled.h"
#include "model/tables/gb-table-slices.h"
#include "model/tables/gb-table-stacks.h"
#include "model/tables/gb-table-states.h"
#include "model/tables/gb-table-system.h"

/* @load gives the table of a definition file, or NULL to leave it out. */
static const GbTable *const *
list_tables (const GbTable *(*load) (const char *name))
{
  /* The Graph Explorer lists the categories in this order. */
  /* clang-format off */
  const GbTable *const tables[] = {
    &gb_table_sampled, &gb_table_precise, &gb_table_attributed, &gb_table_thread_states, &gb_table_tracks,
    &gb_table_wait_chain, &gb_table_locks, load ("rpc-calls"), load ("alpc-messages"),
    &gb_table_interrupts, &gb_table_system_calls,
    &gb_table_cycles, &gb_table_rollover,

    &gb_table_procmon, &gb_table_logs, &gb_table_log_durations,
    &gb_table_slices, &gb_table_counter_values,
    &gb_table_generic_events, &gb_table_regions, &gb_table_ui_delays, &gb_table_focus, &gb_table_activities,
    load ("marks"), &gb_table_processes, &gb_table_threads, &gb_table_images, &gb_table_kernel_events,
    &gb_table_stacks,

    &gb_table_disk, &gb_table_file_io, &gb_table_filters, load ("device-io"), &gb_table_registry,

    &gb_table_memory, &gb_table_snapshots, &gb_table_hard_faults,
    &gb_table_commit, &gb_table_total_commit, &gb_table_heap, &gb_table_pool, &gb_table_handles,
    &gb_table_gdi_handles,

    &gb_table_gpu, &gb_table_frames,
    load ("cpu-frequency"), load ("cpu-idle-states"), load ("processor-performance"), load ("core-parking"), load ("energy"),

    &gb_table_network, load ("tcp-connections"), load ("dns-queries"), load ("dns-answers"),
    load ("wininet-downloads"), load ("rpc-errors"), &gb_table_packets,

    &gb_table_boot_phases, load ("services"), load ("winlogon"), load ("scheduled-tasks"),

    &gb_table_collections, load ("allocation-ticks"), load ("jit-compilations"), load ("managed-exceptions"),

    &gb_table_sql_result,
  };
  /* clang-format on */

  const GbTable **listed = g_new0 (const GbTable *, G_N_ELEMENTS (tables) + 1);

  for (gsize i = 0, count = 0; i < G_N_ELEMENTS (tables); i++)
    if (tables[i] != NULL)
      listed[count++] = tables[i];
  return listed;
}

static const GbTable *
leave_out (const char *name)
{
  return NULL;
}

static const GbTable *const *
list_all (void)
{
  static const GbTable *const *kept;

  kept = list_tables (gb_table_files_load_built_in);
  gb_table_files_bind_built_in (kept);
  return kept;
}

void
gb_built_in_tables_register (void)
{
  gb_tables_set_on_demand (list_tables (leave_out), list_all);
}
