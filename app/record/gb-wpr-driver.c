/* Works wpr.exe. Its messages are in the user's language, so only its error codes are read. */
#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "app/record/gb-record-driver.h"
#include "app/record/gb-wpr-commands.h"
#include "model/base/gb-files.h"

#define CODE_NOT_RUNNING "0xc5583000"
#define CODE_PROFILES_RUNNING "0xc5583001"
#define CODE_DUPLICATE_INSTANCE "0xc5580601"
#define CODE_NO_PRIVILEGE "0xc5585011"
#define CODE_ALREADY_EXISTS "0x800700b7"
/* The nearest to our own among those that are built in. */
#define SPARE_PROFILE "GeneralProfile"
/* A guess at what a ring needs, and a boot at least: wpr writes it out, and then a merged copy. */
#define UNSEEN_BYTES (G_GUINT64_CONSTANT (1) << 30)
#define MAX_BOOT_BYTES (G_GUINT64_CONSTANT (32) << 30)

typedef struct
{
  GbRecordOrder *order;
  GbChannel *channel;
  GbFile *lock;
} Wpr;

static const struct
{
  const char *code;
  GIOErrorEnum kind;
} failures[] = {
  { CODE_NOT_RUNNING, G_IO_ERROR_CLOSED },
  { CODE_PROFILES_RUNNING, G_IO_ERROR_BUSY },
  { CODE_DUPLICATE_INSTANCE, G_IO_ERROR_BUSY },
  { CODE_ALREADY_EXISTS, G_IO_ERROR_BUSY },
  { CODE_NO_PRIVILEGE, G_IO_ERROR_PERMISSION_DENIED },
};

/* Takes @arguments, and returns what wpr printed. */
static char *
ask (char **arguments, GError **error)
{
  g_auto (GStrv) owned = arguments;
  guint32 status;
  g_autofree char *output = gb_platform_run_tool ((const char *const *) owned, &status, error);

  if (output == NULL || status == 0)
    return g_steal_pointer (&output);

  g_autofree char *tidy = gb_record_tidy_output (output);
  g_autofree char *codes = g_strdup_printf ("%s 0x%08x", tidy, status);
  g_autofree char *folded = g_ascii_strdown (codes, -1);
  GIOErrorEnum kind = G_IO_ERROR_FAILED;

  for (gsize i = 0; i < G_N_ELEMENTS (failures); i++)
    if (strstr (folded, failures[i].code) != NULL)
      kind = failures[i].kind;
  g_set_error (error, G_IO_ERROR, kind, _ ("“wpr %s” failed: %s"), owned[1],
               *tidy != '\0' ? tidy : codes + 1);
  return NULL;
}

static gboolean
run (char **arguments, GError **error)
{
  g_autofree char *output = ask (arguments, error);

  return output != NULL;
}

/* If enabling changes nothing in wpr's answer, the setting was someone else's, and stays. */
static gboolean
enable_heap_tracing (GbRecordOrder *order, GError **error)
{
  g_autofree char *before = ask (gb_wpr_make_heap_setting (order, NULL), error);

  order->has_changed_heap = before != NULL;
  if (before == NULL || !gb_record_journal_write (order, error) ||
      !run (gb_wpr_make_heap_setting (order, "enable"), error))
    {
      order->has_changed_heap = FALSE;
      return FALSE;
    }

  g_autofree char *after = ask (gb_wpr_make_heap_setting (order, NULL), NULL);

  order->has_changed_heap = g_strcmp0 (before, after) != 0;
  return TRUE;
}

static char *
locate_own (const GbRecordOrder *order, const char *name)
{
  return g_build_filename (gb_record_order_is_boot (order) ? order->state_folder : order->work_folder, name,
                           NULL);
}

/* Puts all back. The journal stays as long as anything is left to do. */
static gboolean
clean_up (const Wpr *wpr, gboolean is_stopped, GError **error)
{
  GbRecordOrder *order = wpr->order;
  g_autofree char *profile = locate_own (order, GB_OWN_WPR_FILE);

  g_unlink (profile);
  if (g_rmdir (order->work_folder) != 0 && g_file_test (order->work_folder, G_FILE_TEST_IS_DIR))
    {
      g_autofree char *note = g_strdup_printf (
        _ ("wpr’s unmerged files are in %s, which Goldbar can open as a folder."), order->work_folder);

      gb_channel_send (wpr->channel, GB_MESSAGE_NOTE, note);
    }
  if (order->has_changed_heap && !run (gb_wpr_make_heap_setting (order, "disable"), error))
    {
      g_prefix_error (error,
                      _ ("heap tracing is still on for %s, until “goldbar-cli record --finish” succeeds: "),
                      order->process);
      return FALSE;
    }
  order->has_changed_heap = FALSE;
  if (!is_stopped)
    return gb_record_journal_write (order, error);
  gb_record_journal_remove (order);
  return TRUE;
}

/* wpr records a boot to the system's disk, which usually has the user's folders too. Saving makes a copy. */
static guint64
measure_room_for_boot (const GbRecordOrder *order)
{
  g_autofree char *folder = g_path_get_dirname (order->output);
  const guint64 free_bytes =
    MIN (gb_record_measure_free (folder), gb_record_measure_free (order->state_folder));

  return MIN ((free_bytes - MIN (free_bytes, order->keep_free_bytes)) / 2, MAX_BOOT_BYTES);
}

static gboolean
start_profiles (const Wpr *wpr, GError **error)
{
  const GbRecordOrder *order = wpr->order;
  const gboolean is_boot = gb_record_order_is_boot (order);

  if (!is_boot && !gb_wpr_needs_own_profile (order))
    return run (gb_wpr_make_start (order, NULL), error);

  g_autoptr (GBytes) xml =
    is_boot ? gb_wpr_make_boot_profile (measure_room_for_boot (order)) : gb_wpr_load_own_profile ();
  g_autofree char *path = locate_own (order, GB_OWN_WPR_FILE);
  g_autofree char *profile = locate_own (order, GB_OWN_WPR_PROFILE);
  g_autoptr (GError) refusal = NULL;

  if (!gb_files_replace (path, g_bytes_get_data (xml, NULL), g_bytes_get_size (xml), error))
    return FALSE;
  if (run (gb_wpr_make_start (order, profile), &refusal))
    return TRUE;
  if (!run (gb_wpr_make_start (order, SPARE_PROFILE), error))
    return FALSE;

  g_autofree char *note = g_strdup_printf (_ ("Goldbar’s profile was refused, so this records %s. %s"),
                                           SPARE_PROFILE, refusal->message);

  gb_channel_send (wpr->channel, GB_MESSAGE_NOTE, note);
  return TRUE;
}

static gboolean
make_work_folder (const GbRecordOrder *order, GError **error)
{
  if (gb_record_order_is_boot (order) || g_mkdir (order->work_folder, 0700) == 0)
    return TRUE;

  const int cause = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause), "%s: %s", order->work_folder,
               g_strerror (cause));
  return FALSE;
}

/* A start that fails is never followed by a cancel: the recording in its way is someone else's. */
static gboolean
begin (const Wpr *wpr, GError **error)
{
  GbRecordOrder *order = wpr->order;
  g_autoptr (GError) failure = NULL;
  g_autoptr (GError) left_over = NULL;

  if (!make_work_folder (order, error))
    return FALSE;
  if ((*order->process == '\0' || enable_heap_tracing (order, &failure)) &&
      gb_record_journal_write (order, &failure) && start_profiles (wpr, &failure))
    return TRUE;
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_BUSY))
    g_prefix_error (
      &failure, "%s\n",
      _ ("another recording is running, which Goldbar leaves alone; try again when it has ended"));
  else if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED))
    g_prefix_error (&failure, "%s\n",
                    _ ("recording needs an administrator with the right “Profile system performance”"));
  if (!clean_up (wpr, TRUE, &left_over))
    gb_channel_send (wpr->channel, GB_MESSAGE_NOTE, left_over->message);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static void
free_wpr (gpointer state)
{
  Wpr *wpr = state;

  g_clear_pointer (&wpr->lock, gb_file_close);
  g_free (wpr);
}

static gpointer
start (GbRecordOrder *order, GbChannel *channel, GError **error)
{
  Wpr *wpr = g_memdup2 (&(Wpr){ order, channel, gb_record_journal_lock (order, error) }, sizeof (Wpr));

  if (wpr->lock != NULL && (order->is_running || begin (wpr, error)))
    return wpr;
  free_wpr (wpr);
  return NULL;
}

static void
mark (gpointer state, gint64 time_us, const char *text)
{
  const Wpr *wpr = state;
  g_autoptr (GError) error = NULL;

  if (!run (gb_wpr_make_mark (wpr->order, text), &error))
    gb_channel_send (wpr->channel, GB_MESSAGE_NOTE, error->message);
}

/* wpr can fail and still write the file. */
static gboolean
save_as (const Wpr *wpr, const char *path, GError **error)
{
  g_autoptr (GError) failure = NULL;

  /* An empty one only reserves the name. */
  if (gb_record_measure_file (path) == 0)
    g_unlink (path);

  const gboolean has_succeeded = run (gb_wpr_make_stop (wpr->order, path), &failure);

  if (gb_record_measure_file (path) > 0)
    gb_channel_send (wpr->channel, GB_MESSAGE_SAVED, path);
  else if (has_succeeded)
    g_set_error_literal (
      &failure, G_IO_ERROR, G_IO_ERROR_CLOSED,
      gb_record_order_is_boot (wpr->order)
        ? _ ("Windows has not restarted, so there is nothing to save. The next boot will not be recorded")
        : _ ("wpr stopped, but wrote no file"));
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
has_stopped (const GError *failure)
{
  return failure == NULL || g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CLOSED);
}

/* Saves to the user's own disk if the chosen one fails, and gives the recording up only after that. */
static gboolean
save (const Wpr *wpr, gboolean *is_stopped, GError **error)
{
  g_autofree char *name = g_strconcat (wpr->order->instance, ".etl", NULL);
  g_autofree char *spare = g_build_filename (wpr->order->state_folder, name, NULL);
  g_autoptr (GError) first = NULL;
  g_autoptr (GError) second = NULL;
  g_autoptr (GError) third = NULL;

  *is_stopped = TRUE;
  if (save_as (wpr, wpr->order->output, &first))
    return TRUE;
  if (!has_stopped (first) && (save_as (wpr, spare, &second) ||
                               (has_stopped (second) && gb_record_measure_file (wpr->order->output) > 0)))
    {
      gb_channel_send (wpr->channel, GB_MESSAGE_NOTE, first->message);
      return TRUE;
    }
  if (!has_stopped (second))
    run (gb_wpr_make_cancel (wpr->order), &third);
  *is_stopped = has_stopped (third);
  if (!*is_stopped)
    g_prefix_error (&first, "%s\n",
                    _ ("the recording could not be stopped; try “goldbar-cli record --finish”"));
  g_propagate_error (error, g_steal_pointer (&first));
  return FALSE;
}

static gboolean
stop (gpointer state, GError **error)
{
  const Wpr *wpr = state;
  g_autoptr (GError) left_over = NULL;
  gboolean is_stopped;
  const gboolean is_saved = save (wpr, &is_stopped, error);

  if (clean_up (wpr, is_stopped, &left_over))
    return is_saved;
  if (is_saved)
    g_propagate_error (error, g_steal_pointer (&left_over));
  else
    g_prefix_error (error, "%s\n", left_over->message);
  return FALSE;
}

/* Merging copies all that was recorded. */
static guint64
estimate_saving (const GbRecordOrder *order)
{
  g_autoptr (GDir) folder = g_dir_open (order->work_folder, 0, NULL);
  guint64 bytes = order->is_ring || gb_record_order_is_boot (order) ? UNSEEN_BYTES : 0;

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename (order->work_folder, name, NULL);

      bytes += gb_record_measure_file (path);
    }
  return bytes;
}

const GbRecordDriver gb_wpr_driver = { start, mark, NULL, stop, free_wpr, estimate_saving };
