#include "model/tables/gb-cause.h"

#include "model/base/gb-id-map.h"
#include "model/table/gb-batch.h"
#include "model/tables/gb-likely-waker.h"
#include "model/tables/gb-switch-columns.h"

#define IN_DPC (1 << 7)
#define DETAIL_SHIFT 9
#define NO_STACK (1 << 21)
#define ON_LINUX (1 << 22)
/* A verdict of unknown cause has 1 + its wait reason here. */
#define REASON_SHIFT 24
#define MEMO_KEY "clues"

/* What the frames of a stack suggest, read from the root. Any later clue overrides one before
 * FIRST_NAMED_CLUE. */
enum
{
  NO_CLUE,
  ONLY_KERNEL,
  OTHER_DRIVER,
  FIRST_NAMED_CLUE,
};

typedef struct
{
  const char *name; /* a module if it has a dot, else the start of a function's name */
  GbCause cause;
} Clue;

static const Clue clues[] = {
  [FIRST_NAMED_CLUE] = { "storport.sys", GB_CAUSE_DISK },
  { "stornvme.sys", GB_CAUSE_DISK },
  { "storahci.sys", GB_CAUSE_DISK },
  { "ataport.sys", GB_CAUSE_DISK },
  { "classpnp.sys", GB_CAUSE_DISK },
  { "disk.sys", GB_CAUSE_DISK },
  { "partmgr.sys", GB_CAUSE_DISK },
  { "volmgr.sys", GB_CAUSE_DISK },
  { "storvsc.sys", GB_CAUSE_DISK },
  { "usbstor.sys", GB_CAUSE_DISK },
  { "sdbus.sys", GB_CAUSE_DISK },
  { "ndis.sys", GB_CAUSE_NETWORK },
  { "tcpip.sys", GB_CAUSE_NETWORK },
  { "afd.sys", GB_CAUSE_NETWORK },
  { "netio.sys", GB_CAUSE_NETWORK },
  { "http.sys", GB_CAUSE_NETWORK },
  { "mrxsmb.sys", GB_CAUSE_NETWORK },
  { "netvsc.sys", GB_CAUSE_NETWORK },
  { "i8042prt.sys", GB_CAUSE_INPUT },
  { "hidclass.sys", GB_CAUSE_INPUT },
  { "kbdclass.sys", GB_CAUSE_INPUT },
  { "mouclass.sys", GB_CAUSE_INPUT },
  { "dxgkrnl.sys", GB_CAUSE_GRAPHICS },
  { "dxgmms1.sys", GB_CAUSE_GRAPHICS },
  { "dxgmms2.sys", GB_CAUSE_GRAPHICS },
  { "KiProcessExpiredTimerList", GB_CAUSE_TIMER },
  { "KiTimerExpiration", GB_CAUSE_TIMER },
  { "KiExpireTimer", GB_CAUSE_TIMER },
  { "hrtimer_wakeup", GB_CAUSE_TIMER },
  { "process_timeout", GB_CAUSE_TIMER },
  { "timerfd_tmrproc", GB_CAUSE_TIMER },
  { "blk_update_request", GB_CAUSE_DISK },
  { "blk_mq_end_request", GB_CAUSE_DISK },
  { "net_rx_action", GB_CAUSE_NETWORK },
  { "input_handle_event", GB_CAUSE_INPUT },
  /* Where a DPC or an interrupt begins. Earlier frames belong to the interrupted thread, and are ignored. */
  { "KiRetireDpcList" },
  { "asm_sysvec_" },
  { "asm_common_interrupt" },
};

static guint8
read_frame (const char *frame)
{
  const char *function = strchr (frame, '!');
  g_autofree char *module = g_ascii_strdown (frame, function != NULL ? function - frame : 0);

  for (gsize i = FIRST_NAMED_CLUE; function != NULL && i < G_N_ELEMENTS (clues); i++)
    if (strchr (clues[i].name, '.') != NULL ? g_str_equal (module, clues[i].name)
                                            : g_str_has_prefix (function + 1, clues[i].name))
      return i;
  if (g_str_has_suffix (module, ".sys"))
    return OTHER_DRIVER;
  return g_str_has_prefix (module, "ntoskrnl") || g_str_has_prefix (module, "ntkr") ? ONLY_KERNEL : NO_CLUE;
}

/* A clue for each node of the stack tree. */
static GBytes *
read_stacks (GbTrace *trace)
{
  GBytes *known = gb_trace_recall (trace, MEMO_KEY);
  const GbTree *tree = gb_trace_get_stack_tree (trace);
  g_auto (GbIdMap) by_name = { 0 };

  if (known != NULL)
    return known;

  guint8 *found = g_malloc (tree->n_nodes);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      guint32 *slot = gb_id_map_slot (&by_name, tree->names[node]);
      guint8 outer = tree->parents[node] != GB_TREE_NONE ? found[tree->parents[node]] : NO_CLUE;

      if (*slot == 0)
        *slot = read_frame (gb_strings_get (gb_trace_get_strings (trace), tree->names[node])) + 1;

      guint8 own = *slot - 1;

      found[node] = own < FIRST_NAMED_CLUE                 ? MAX (own, outer)
                    : clues[own].cause != GB_CAUSE_UNKNOWN ? own
                                                           : NO_CLUE;
    }
  known = g_bytes_new_take (found, tree->n_nodes);
  gb_trace_remember (trace, MEMO_KEY, known);
  return known;
}

static gint64
judge_outside_cause (gint64 reason, gboolean was_readied, guint8 clue, gint64 edge)
{
  if (reason == GB_REASON_DELAY_EXECUTION || reason == GB_REASON_WR_DELAY_EXECUTION)
    return gb_verdict_new (GB_CAUSE_TIMER, GB_EVIDENCE_WAIT_REASON) | reason << DETAIL_SHIFT;
  if (clue >= FIRST_NAMED_CLUE)
    return gb_verdict_new (clues[clue].cause, GB_EVIDENCE_STACK) | clue << DETAIL_SHIFT;
  if (reason == GB_REASON_PAGE_IN || reason == GB_REASON_WR_PAGE_IN || reason == GB_REASON_WR_PAGE_OUT)
    return gb_verdict_new (GB_CAUSE_DISK, GB_EVIDENCE_WAIT_REASON) | reason << DETAIL_SHIFT;
  if (clue == ONLY_KERNEL)
    return gb_verdict_new (GB_CAUSE_TIMER, GB_EVIDENCE_STACK) | clue << DETAIL_SHIFT;
  const gint64 with_reason = reason != GB_NULL ? (reason + 1) << REASON_SHIFT : 0;

  if (!was_readied && (edge == GB_EDGE_OPEN_AT_END || edge == GB_EDGE_OPEN_AT_BOTH || edge == GB_EDGE_AT_GAP))
    return gb_verdict_new (GB_CAUSE_UNKNOWN, GB_EVIDENCE_STILL_WAITING) |
           (edge == GB_EDGE_AT_GAP) << DETAIL_SHIFT | with_reason;
  return gb_verdict_new (GB_CAUSE_UNKNOWN,
                         was_readied ? GB_EVIDENCE_NO_DRIVER_KNOWN : GB_EVIDENCE_NO_READYING) |
         with_reason;
}

static void
compute_cause (GbBatch *batch, gint64 *cells)
{
  static const GbColumn ready_stack = { .stored = "ready_stack", .lookups = { GB_LOOKUP_STACK_NODE } };
  const gint64 *waits = gb_batch_get (batch, &gb_switch_waits);
  const gint64 *previous = gb_batch_get (batch, &gb_switch_previous);
  const gint64 *readyings = gb_batch_get (batch, &gb_switch_readying);
  const gint64 *wakers = gb_batch_get (batch, &gb_switch_waker);
  const gint64 *likely_wakers = gb_batch_get (batch, &gb_switch_likely_waker);
  const gint64 *edges = gb_batch_get (batch, &gb_switch_edge);
  const gint64 *stacks = gb_batch_get (batch, &ready_stack);
  g_autoptr (GBytes) by_node = batch->error == NULL ? read_stacks (batch->trace) : NULL;
  const guint8 *found = by_node != NULL ? g_bytes_get_data (by_node, NULL) : NULL;

  for (guint32 i = 0; i < batch->n_rows; i++)
    if (found == NULL || gb_departure_is_preemption (previous[i]) ||
        (waits[i] == GB_NULL && readyings[i] == 0))
      cells[i] = GB_NULL;
    else if (wakers[i] != GB_NULL)
      cells[i] = gb_verdict_new (GB_CAUSE_THREAD, GB_EVIDENCE_NONE);
    else if (likely_wakers[i] != GB_NULL)
      cells[i] = gb_verdict_new (GB_CAUSE_THREAD, GB_EVIDENCE_NONE) | GB_VERDICT_INFERRED;
    else
      cells[i] = judge_outside_cause (gb_bits_unpack (GB_DEPARTURE_REASON, previous[i]), readyings[i] != 0,
                                      stacks[i] != GB_NULL ? found[stacks[i]] : NO_CLUE, edges[i]) |
                 (gb_bits_unpack (GB_READYING_IN_DPC, readyings[i]) == TRUE ? IN_DPC : 0) |
                 (gb_bits_unpack (GB_READYING_ON_LINUX, readyings[i]) == TRUE
                    ? ON_LINUX | (stacks[i] == GB_NULL ? NO_STACK : 0)
                    : 0);
}

const GbColumn gb_cause_of_wait = { .compute = compute_cause };

gint64
gb_verdict_get_reason (gint64 verdict)
{
  return verdict >> REASON_SHIFT > 0 ? (verdict >> REASON_SHIFT) - 1 : GB_NULL;
}

gboolean
gb_verdict_is_of_interrupt (gint64 verdict)
{
  return (verdict & IN_DPC) != 0 && (verdict & ON_LINUX) != 0;
}

const char *
gb_cause_get_name (GbCause cause)
{
  static const char *const names[] = {
    "unknown",  "thread",  "timer", "disk",        "network",      "input",
    "graphics", "running", "ready", "not started", "not recorded", "exited"
  };

  return names[cause];
}

static void
append_name (gint64 verdict, const char *prefix, GString *out)
{
  const char *name = verdict & GB_VERDICT_LOCK ? "lock" : gb_cause_get_name (gb_verdict_get_cause (verdict));

  g_string_append_printf (out, "%s%c%s%s", prefix, g_ascii_toupper (name[0]), name + 1,
                          !(verdict & GB_VERDICT_INFERRED)                    ? ""
                          : gb_verdict_get_cause (verdict) == GB_CAUSE_THREAD ? " (inferred)"
                                                                              : " (likely cause)");
}

void
gb_cause_label (gint64 verdict, GString *out)
{
  append_name (verdict, gb_verdict_get_cause (verdict) < GB_CAUSE_RUNNING ? "Waiting: " : "", out);
}

void
gb_cause_label_waker (gint64 verdict, GString *out)
{
  append_name (verdict, !(verdict & IN_DPC) ? "" : verdict & ON_LINUX ? "Interrupt: " : "DPC: ", out);
}

void
gb_cause_label_evidence (gint64 verdict, GString *out)
{
  const gint64 detail = (verdict & (NO_STACK - 1)) >> DETAIL_SHIFT;

  g_string_append (out, !(verdict & IN_DPC) ? "" : verdict & ON_LINUX ? "interrupt; " : "DPC; ");
  switch ((GbCauseEvidence) (verdict >> 4 & 7))
    {
    case GB_EVIDENCE_WAIT_REASON:
      gb_label_wait_reason (detail, g_string_append (out, "the wait reason is "));
      break;
    case GB_EVIDENCE_STACK:
      g_string_append_printf (out, "%s is on the readying stack",
                              detail == ONLY_KERNEL ? "no driver" : clues[detail].name);
      break;
    case GB_EVIDENCE_NO_DRIVER_KNOWN:
      g_string_append (out, verdict & NO_STACK ? "the trace has no stack of the wake-up"
                                               : "no known driver is on the readying stack");
      break;
    case GB_EVIDENCE_NO_READYING:
      g_string_append (out, "no readying was recorded");
      break;
    case GB_EVIDENCE_STILL_WAITING:
      g_string_append (out, detail != 0 ? "still waiting when a gap in the recording began"
                                        : "still waiting when the recording ended");
      break;
    case GB_EVIDENCE_CYCLE:
      g_string_append (out, "its readying thread was waiting for it; events may be lost");
      break;
    case GB_EVIDENCE_TRANSFER:
      g_string_append (out, "a transfer for it completed as it woke");
      break;
    default:
      g_string_append (out, verdict & GB_VERDICT_INFERRED ? "the waker is inferred from the schedule" : "");
      break;
    }
  if (gb_verdict_get_reason (verdict) != GB_NULL)
    gb_label_wait_reason (gb_verdict_get_reason (verdict), g_string_append (out, "; the wait reason is "));
}
