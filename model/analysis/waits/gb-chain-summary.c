#include "model/analysis/waits/gb-chain-summary.h"

#include <glib/gi18n.h>

#include "model/base/gb-id-map.h"
#include "model/base/gb-sort.h"
#include "model/table/gb-format.h"
#include "model/tables/gb-cause.h"
#include "model/tables/gb-switch-columns.h"

#define MAX_SHARES 3
#define LEAST_PERCENT 5

typedef struct
{
  gint64 process; /* its title */
  GbCause cause;
  gint64 object; /* that all of it waited for, or GB_NULL */
  gint64 time_ns;
  gint64 program;
  gboolean is_for_message;   /* of an unknown cause: the thread asked for a window message */
  gboolean is_for_interrupt; /* likewise */
} Share;

static gboolean
is_outside_life (const Share *share)
{
  return share->cause == GB_CAUSE_NOT_STARTED || share->cause == GB_CAUSE_EXITED;
}

/* What the thread did comes before the time in which it did not exist. */
static int
compare_longest_first (gconstpointer a, gconstpointer b)
{
  return is_outside_life (a) != is_outside_life (b)
           ? GB_COMPARE (is_outside_life (a), is_outside_life (b))
           : GB_COMPARE (((const Share *) b)->time_ns, ((const Share *) a)->time_ns);
}

const char *
gb_chain_describe_cause (GbCause cause)
{
  static const char *const phrases[] = {
    [GB_CAUSE_UNKNOWN] = N_ ("waited for something unknown"),
    [GB_CAUSE_THREAD] = N_ ("waited for a thread"),
    [GB_CAUSE_TIMER] = N_ ("waited for a timer"),
    [GB_CAUSE_DISK] = N_ ("waited for a disk"),
    [GB_CAUSE_NETWORK] = N_ ("waited for the network"),
    [GB_CAUSE_INPUT] = N_ ("waited for input"),
    [GB_CAUSE_GRAPHICS] = N_ ("waited for the graphics card"),
    [GB_CAUSE_RUNNING] = N_ ("ran"),
    [GB_CAUSE_READY] = N_ ("was ready without a CPU"),
    [GB_CAUSE_NOT_STARTED] = N_ ("had not started the thread"),
    [GB_CAUSE_NOT_RECORDED] = N_ ("was not recorded"),
    [GB_CAUSE_EXITED] = N_ ("had ended the thread"),
  };

  return _ (phrases[cause]);
}

static gint64
name_reason (GbStrings *strings, gint64 reason)
{
  g_autoptr (GString) name = g_string_new (NULL);

  if (reason == GB_NULL)
    return GB_NULL;
  gb_label_wait_reason (reason, name);
  return gb_strings_intern (strings, name->str);
}

/* With its id only if the chain has another process of that program. */
static const char *
name_process (GbTrace *trace, guint32 subject, const Share *share, const GArray *totals)
{
  gint64 name = share->program;

  for (guint i = 0; i <= totals->len && name == share->program; i++)
    {
      const gint64 thread = i < totals->len ? g_array_index (totals, GbChainTotal, i).thread : subject;

      if (gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS_NAME, thread) == share->program &&
          gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, thread) != share->process)
        name = share->process;
    }
  return gb_strings_get (gb_trace_get_strings (trace), name);
}

/* The program; but if nearly all of the share is one other thread's of the waiting program, that thread. */
static char *
name_share (GbTrace *trace, guint32 subject, const Share *share, const GArray *totals)
{
  const char *program = name_process (trace, subject, share, totals);
  const GbChainTotal *longest = NULL;
  gint64 own_ns = 0;

  for (guint round = 0;
       round < 2 && share->process == gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, subject);
       round++)
    for (guint i = 0; i < totals->len; i++)
      {
        const GbChainTotal *total = &g_array_index (totals, GbChainTotal, i);

        if (gb_verdict_get_cause (total->verdict) != share->cause ||
            gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, total->thread) != share->process)
          continue;
        if (longest == NULL || total->time_ns > longest->time_ns)
          longest = total;
        own_ns += round > 0 && total->thread == longest->thread ? total->time_ns : 0;
      }
  if (longest == NULL || longest->thread == subject || own_ns < share->time_ns / 100 * (100 - LEAST_PERCENT))
    return g_strdup (program);
  /* Translators: a program, and the id of one of its threads */
  return g_strdup_printf (_ ("%s (mainly thread %u)"), program,
                          (guint) gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_ID, longest->thread));
}

char *
gb_chain_summarize (GbTrace *trace, guint32 thread, gboolean is_guess, const GArray *totals)
{
  GbStrings *strings = gb_trace_get_strings (trace);
  g_autoptr (GArray) shares = g_array_new (FALSE, FALSE, sizeof (Share));
  g_auto (GbIdMap) places = { 0 };
  const gint64 for_message = gb_strings_intern (strings, "WrUserRequest");
  gboolean has_inferred = FALSE;
  gint64 total_ns = 0;
  gint64 life_ns = 0;
  gint64 lock_ns = 0;

  for (guint i = 0; i < totals->len; i++)
    {
      const GbChainTotal *part = &g_array_index (totals, GbChainTotal, i);
      Share share = { gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS, part->thread),
                      gb_verdict_get_cause (part->verdict), part->object,
                      .program =
                        gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_PROCESS_NAME, part->thread) };

      if (share.cause == GB_CAUSE_UNKNOWN && share.object == GB_NULL)
        {
          share.object = name_reason (strings, gb_verdict_get_reason (part->verdict));
          share.is_for_message = share.object == for_message;
          share.is_for_interrupt = gb_verdict_is_of_interrupt (part->verdict);
        }
      has_inferred |= (part->verdict & GB_VERDICT_INFERRED) != 0;
      guint32 *place =
        gb_id_map_slot (&places, gb_id_pair (share.process, 4 * share.cause + 2 * share.is_for_interrupt +
                                                              share.is_for_message));

      if (*place == 0)
        *place = g_array_append_val (shares, share)->len;
      if (g_array_index (shares, Share, *place - 1).object != share.object)
        g_array_index (shares, Share, *place - 1).object = GB_NULL;
      g_array_index (shares, Share, *place - 1).time_ns += part->time_ns;
      total_ns += part->time_ns;
      life_ns += is_outside_life (&share) ? 0 : part->time_ns;
      lock_ns += part->is_lock ? part->time_ns : 0;
    }
  g_array_sort (shares, compare_longest_first);

  g_autofree char *total = gb_format_duration (total_ns);
  g_autofree char *in_locks = gb_format_duration (lock_ns);
  GString *text = g_string_new (NULL);

  /* Translators: a thread, and a duration */
  g_string_printf (text, _ ("%s, over %s: "),
                   gb_strings_get (strings, gb_trace_look_up_thread (trace, GB_LOOKUP_THREAD_TITLE, thread)),
                   total);
  for (guint i = 0; i < shares->len; i++)
    {
      const Share *share = &g_array_index (shares, Share, i);

      if (i > 0 &&
          (is_outside_life (share) ? share->time_ns < total_ns / 100 * LEAST_PERCENT
                                   : i >= MAX_SHARES || share->time_ns < life_ns / 100 * LEAST_PERCENT))
        continue;

      g_autofree char *duration = gb_format_duration (share->time_ns);
      g_autofree char *name = name_share (trace, thread, share, totals);
      g_string_append (text, i > 0 ? "; " : "");
      /* Translators: a program, what it did, and a duration */
      g_string_append_printf (text, _ ("%s %s for %s"), name,
                              share->is_for_message ? _ ("waited for a window message")
                              : share->is_for_interrupt
                                ? _ ("waited for the interrupt of a timer or a device")
                                : gb_chain_describe_cause (share->cause),
                              duration);
      if (share->object != GB_NULL && !share->is_for_message &&
          (share->cause == GB_CAUSE_DISK || share->cause == GB_CAUSE_NETWORK ||
           share->cause == GB_CAUSE_UNKNOWN))
        g_string_append_printf (text, " (%s)", gb_strings_get (strings, share->object));
    }
  g_string_append_c (text, '.');
  if (lock_ns > 0 && lock_ns >= total_ns / 100 * LEAST_PERCENT)
    g_string_append_printf (g_string_append_c (text, ' '), _ ("Waiting for a lock took %s of that time."),
                            in_locks);
  if (is_guess)
    g_string_append_printf (text, " %s", _ ("No thread was selected; this one’s wait fits the time best."));
  const char *lack =
    has_inferred ? _ ("The trace does not record who ended each wait, so that is inferred from the schedule.")
                 : gb_switches_explain_readyings (trace);

  if (lack != NULL)
    g_string_append_printf (text, " %s", lack);
  if (gb_trace_is_damaged (trace))
    g_string_append_printf (text, " %s",
                            _ ("The trace lost data, so a wait that reaches into a gap is not recorded."));
  return g_string_free (text, FALSE);
}
