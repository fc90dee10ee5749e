#include "import/core/gb-reader-program.h"

#include <glib/gi18n.h>

#include "model/base/gb-error.h"
#include "model/base/gb-system.h"
#include "model/store/gb-cache.h"

#define BLOCK_BYTES ((gsize) 1 << 18)
/* An event may take no room in its file, and so a small file could fill the disk. */
#define MAX_EXPANSION 200
#define ALWAYS_ALLOWED_BYTES (G_GUINT64_CONSTANT (256) << 20)

static char *
find_program (const char *name)
{
  const char *chosen = g_getenv ("GOLDBAR_LIBEXEC");
  g_auto (GStrv) folders =
    chosen != NULL ? g_strdupv ((char *[]){ (char *) chosen, NULL }) : gb_system_list_reader_folders ();
  char *found = NULL;

  for (guint i = 0; found == NULL && folders[i] != NULL; i++)
    {
      g_autofree char *folder = g_canonicalize_filename (folders[i], NULL);
      g_autofree char *path = g_build_filename (folder, name, NULL);

      /* This adds the .exe on Windows. */
      found = g_find_program_in_path (path);
    }
  return found;
}

char *
gb_reader_program_find (const GbReaderProgram *program, GError **error)
{
  char *path = find_program (program->name);

  if (path == NULL)
    g_set_error_literal (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ (program->absent_text));
  return path;
}

static gboolean
copy_output (const GbReaderProgram *program, GInputStream *output, guint64 input_bytes,
             const GbImportOptions *options, GbFile *file, GError **error)
{
  g_autofree guint8 *block = g_malloc (BLOCK_BYTES);
  const double expected_bytes = (double) (input_bytes + 1) * program->bytes_per_byte;

  for (gsize size = BLOCK_BYTES; size == BLOCK_BYTES;)
    {
      if (!g_input_stream_read_all (output, block, BLOCK_BYTES, &size, options->cancellable, error) ||
          !gb_file_append (file, block, size, error))
        return FALSE;
      if (gb_file_get_size (file) > ALWAYS_ALLOWED_BYTES + MAX_EXPANSION * input_bytes)
        {
          g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                       _ ("it is past a limit: its events expand to over %d times its size"), MAX_EXPANSION);
          return FALSE;
        }
      gb_import_report_progress (options, GB_READER_PROGRAM_SHARE *
                                            MIN (1, (double) gb_file_get_size (file) / expected_bytes));
    }
  return TRUE;
}

gboolean
gb_reader_program_run (const GbReaderProgram *program, const char *const *arguments, guint64 input_bytes,
                       const GbImportOptions *options, GbMessages *messages, GError **error)
{
  g_autofree char *path = gb_reader_program_find (program, error);
  g_autofree char *folder = gb_cache_get_scratch_folder ();
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();

  gb_messages_clear (messages);
  if (path == NULL || (messages->file = gb_file_new_scratch (folder, error)) == NULL)
    return FALSE;
  messages->window.file = messages->file;
  g_strv_builder_add (words, path);
  g_strv_builder_addv (words, (const char **) arguments);

  g_auto (GStrv) command = g_strv_builder_end (words);
  g_autoptr (GSubprocess) process = g_subprocess_newv (
    (const char *const *) command, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, error);

  if (process == NULL)
    return FALSE;

  const gboolean is_copied = copy_output (program, g_subprocess_get_stdout_pipe (process), input_bytes,
                                          options, messages->file, error);

  if (!is_copied)
    g_subprocess_force_exit (process);
  g_subprocess_wait (process, NULL, NULL);
  /* The status with which the system's loader gives up. */
  if (is_copied && g_subprocess_get_if_exited (process) && g_subprocess_get_exit_status (process) == 127)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                   _ ("%s cannot start, as a library that it needs is not installed"), path);
      return FALSE;
    }
  return is_copied;
}

gboolean
gb_messages_next (GbMessages *messages, GbMessage *message)
{
  GbCursor head = gb_file_window_get (&messages->window, messages->position, GB_MESSAGE_HEAD_BYTES);
  const guint32 size = gb_cursor_u32 (&head);

  message->type = gb_cursor_u8 (&head);
  if (head.overrun)
    return FALSE;
  message->body = gb_file_window_get (&messages->window, messages->position + GB_MESSAGE_HEAD_BYTES, size);
  messages->position += GB_MESSAGE_HEAD_BYTES + (guint64) size;
  return !message->body.overrun;
}

void
gb_messages_clear (GbMessages *messages)
{
  gb_file_window_clear (&messages->window);
  g_clear_pointer (&messages->file, gb_file_close);
  *messages = (GbMessages){ 0 };
}

GbCursor
gb_message_take_bytes (GbMessage *message)
{
  const guint64 size = gb_cursor_u64 (&message->body);
  const guint8 *data = gb_cursor_take (&message->body, size);

  return data != NULL ? (GbCursor){ data, size } : (GbCursor){ (const guint8 *) "", 0, TRUE };
}

char *
gb_message_take_text (GbMessage *message)
{
  const GbCursor bytes = gb_message_take_bytes (message);

  return g_utf8_make_valid ((const char *) bytes.data, (gssize) bytes.size);
}
