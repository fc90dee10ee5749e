#include "model/analysis/waits/gb-table-locks.h"

#include "model/analysis/waits/gb-lock-waits.h"
#include "model/table/gb-common-columns.h"
#include "model/tables/gb-switch-columns.h"

static void
label_sign (gint64 sign, GString *out)
{
  gb_label_from_list (sign,
                      (const char *const[]){ "a lock’s function is on the stack",
                                             "the wait reason is that of a lock",
                                             "the threads wake each other at one place",
                                             "three or more threads take turns", NULL },
                      out);
}

static const GbColumn start = { .stored = "start" };
static const GbColumn end = { .stored = "end" };
static const GbColumn thread = { .stored = "thread" };
static const GbColumn waker = { .stored = "waker" };

static const GbColumn columns[] = {
  GB_THREAD_COLUMNS ("thread"),
  { "Waiter Stack", "a47e3b10-6c2d-4f85-9e71-0b8d5c3f2a01", GB_TYPE_TREE,
    N_ ("Where the thread waited for the lock."), .stored = "stack", .lookups = { GB_LOOKUP_STACK_NODE },
    .usual_width = 380 },
  { "Releaser", "a47e3b10-6c2d-4f85-9e71-0b8d5c3f2a02", GB_TYPE_TEXT,
    N_ ("The thread that released the lock to it."), .from = &waker, .lookups = { GB_LOOKUP_THREAD_TITLE },
    .usual_width = 280 },
  { "Releaser Stack", "a47e3b10-6c2d-4f85-9e71-0b8d5c3f2a03", GB_TYPE_TREE,
    N_ ("Where that thread released it."), .stored = "ready_stack", .lookups = { GB_LOOKUP_STACK_NODE },
    .usual_width = 380 },
  { "Wait Reason", "a47e3b10-6c2d-4f85-9e71-0b8d5c3f2a04", GB_TYPE_TEXT,
    N_ ("What the thread told the kernel that it waits for."), .stored = "reason",
    .label = gb_label_wait_reason, .usual_width = 140 },
  { "Evidence", "a47e3b10-6c2d-4f85-9e71-0b8d5c3f2a05", GB_TYPE_TEXT,
    N_ ("What in the trace tells that the wait was for a lock."), .stored = "sign", .label = label_sign,
    .usual_width = 300 },
  GB_SPAN_COLUMNS (&start, &end),
};

const GbTable gb_table_locks = {
  .name = "Lock Contention",
  .guid = "a47e3b10-6c2d-4f85-9e71-0b8d5c3f2a00",
  .category = N_ ("Computation"),
  .help = N_ ("Each wait for a lock that another thread of the same process held. The waiter’s stack shows "
              "where the lock is taken, and the releaser’s where it was held."),
  .record_command = "wpr -start CPU",
  .stored = GB_SWITCH_TABLE,
  .derive = gb_lock_waits_derive,
  .explain_lack = gb_switches_explain_lack,
  .no_rows_help =
    N_ ("No wait was recognised as one for a lock. That needs readyings and their stacks, and symbols help."),
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .start = &start,
  .end = &end,
  .threads = { &thread, { &start, &end }, &waker, &end },
};
