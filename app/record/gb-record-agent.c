#include "app/record/gb-record-agent.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "app/record/gb-record-driver.h"
#include "model/base/gb-error.h"

#define WATCH_INTERVAL_MS 100
/* For the last marks, once the agent has said that it stops. */
#define GRACE_US (G_USEC_PER_SEC / 2)

static const GbRecordDriver *
get_driver (const GbRecordOrder *order)
{
  return *order->wpr != '\0' ? &gb_wpr_driver : &gb_perf_driver;
}

gboolean
gb_record_check_space (const GbRecordOrder *order, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (order->output);
  const guint64 free_bytes = gb_record_measure_free (folder);
  const guint64 saving_bytes = get_driver (order)->estimate_saving (order);

  if (free_bytes > order->keep_free_bytes + saving_bytes)
    return TRUE;

  g_autofree char *has = g_format_size_full (free_bytes, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *needs = g_format_size_full (saving_bytes, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *keeps = g_format_size_full (order->keep_free_bytes, G_FORMAT_SIZE_IEC_UNITS);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NO_SPACE,
               _ ("the disk is nearly full: it has %s free, saving takes about %s, and %s are to stay free"),
               has, needs, keeps);
  return FALSE;
}

void
gb_record_remove_leftovers (const GbRecordOrder *order)
{
  g_autofree char *marks = gb_record_order_get_marks_path (order);

  g_unlink (marks);
  if (gb_record_measure_file (order->output) == 0)
    g_unlink (order->output);
}

static void
take_mark (const GbRecordDriver *driver, gpointer state, const char *message)
{
  char *text;
  const gint64 time_us = g_ascii_strtoll (message, &text, 10);

  if (*text == ' ' && time_us > 0 && time_us <= g_get_monotonic_time ())
    driver->mark (state, time_us, text + 1);
}

static char *
find_reason_to_stop (const GbRecordOrder *order, gpointer state)
{
  const GbRecordDriver *driver = get_driver (order);
  g_autoptr (GError) lack = NULL;

  if (gb_platform_was_interrupted ())
    return g_strdup (_ ("the system asked for it"));
  if (driver->is_running != NULL && !driver->is_running (state))
    return g_strdup (_ ("the programs that were being recorded have ended, or the recorder has"));
  return gb_record_check_space (order, &lack) ? NULL : g_strdup (lack->message);
}

/* Returns when it is time to stop. */
static void
watch (const GbRecordOrder *order, GbChannel *channel, gpointer state)
{
  for (gint64 deadline_us = G_MAXINT64; g_get_monotonic_time () < deadline_us;)
    {
      g_autofree char *text = NULL;
      const GbMessageKind kind = gb_channel_receive (channel, WATCH_INTERVAL_MS, &text);

      if (kind == GB_MESSAGE_STOP || kind == GB_MESSAGE_CLOSED)
        return;
      if (kind == GB_MESSAGE_MARK)
        take_mark (get_driver (order), state, text);

      g_autofree char *reason = deadline_us == G_MAXINT64 ? find_reason_to_stop (order, state) : NULL;

      if (reason == NULL)
        continue;
      gb_channel_send (channel, GB_MESSAGE_STOPPING, reason);
      deadline_us = g_get_monotonic_time () + GRACE_US;
    }
}

static gboolean
record (GbRecordOrder *order, GbChannel *channel, GError **error)
{
  const GbRecordDriver *driver = get_driver (order);
  gpointer state = driver->start (order, channel, error);
  gboolean is_done = TRUE;

  if (state == NULL)
    return FALSE;
  /* A boot's recording starts after the restart. */
  if (order->is_running || !gb_record_order_is_boot (order))
    {
      if (!order->is_running)
        {
          gb_channel_send (channel, GB_MESSAGE_STARTED, "");
          watch (order, channel, state);
        }
      is_done = driver->stop (state, error);
    }
  driver->free (state);
  return is_done;
}

gboolean
gb_record_agent_run (const char *order_text, const char *address, GError **error)
{
  g_autoptr (GbRecordOrder) order = gb_record_order_parse (order_text);
  g_autoptr (GbChannel) channel = order != NULL ? gb_channel_new (gb_link_join (address, error)) : NULL;
  g_autoptr (GError) failure = NULL;

  if (order == NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("%s is for Goldbar’s own use"), GB_AGENT_OPTION);
  if (channel == NULL)
    return FALSE;
  gb_platform_catch_interrupts (TRUE);
  if (!record (order, channel, &failure))
    gb_channel_send (channel, GB_MESSAGE_FAILED, failure->message);
  gb_record_remove_leftovers (order);
  gb_channel_send (channel, GB_MESSAGE_DONE, "");
  return TRUE;
}
