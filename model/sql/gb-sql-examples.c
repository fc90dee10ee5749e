#include "model/sql/gb-sql-examples.h"

#include <glib/gi18n.h>

const GbSqlExample gb_sql_examples[] = {
  { N_ ("Busiest Modules"), "SELECT process, module, count(*) AS samples, sum(weight)\n"
                            "FROM cpu_usage_sampled\n"
                            "WHERE process_name <> 'Idle'\n"
                            "GROUP BY process, module ORDER BY samples DESC" },
  { N_ ("Longest Runs on a CPU"), "SELECT thread, cpu, duration, start_time, end_time\n"
                                  "FROM thread_states\n"
                                  "WHERE state = 'Running' AND process_name <> 'Idle'\n"
                                  "ORDER BY duration DESC LIMIT 50" },
  { N_ ("Context Switches over Time"),
    "SELECT switch_in_time / 100000000 * 100000000 AS tenth_at, count(*) AS switches\n"
    "FROM cpu_usage_precise\n"
    "GROUP BY tenth_at" },
  { N_ ("All Tables"), "SELECT * FROM sql_tables" },
  { N_ ("All Columns"), "SELECT table_name, name, type, description FROM sql_columns" },
  { NULL },
};
