/* text -> lines -> events with their stacks -> time order -> trackers */
#include "import/formats/perf/gb-perf.h"

#include <glib/gstdio.h>

#include "import/formats/perf/gb-perf-lines.h"
#include "import/formats/perf/gb-perf-queue.h"
#include "import/formats/perf/gb-perf-recording.h"
#include "import/formats/perf/gb-perf-script.h"
#include "import/formats/perf/gb-perf-stacks.h"
#include "model/base/gb-error.h"
#include "model/store/gb-cache.h"

#define HEAD_BYTES ((gsize) 1 << 16)
#define LINES_PER_REPORT 16384
/* The rest is for writing the tables. */
#define READING_SHARE 0.9

typedef struct
{
  const GbImportOptions *options;
  GSeekable *text_file; /* NULL if the text comes from perf */
  guint64 text_bytes;

  GbDefectCounts defect_counts;
  GbPerfHeader *header;
  GStringChunk *names;
  GbPerfStacks *stacks;
  GbPerfQueue *queue;
  GbPerfRecording *recording;

  GbPerfEvent event;
  gboolean is_in_event; /* frames may follow */
  gint64 previous_ns;
  gint64 latest_ns;
} Reader;

static gboolean
is_perf_data (const GbFile *file)
{
  char magic[8];

  /* The second is from a big-endian machine. */
  return gb_file_get_size (file) >= sizeof magic && gb_file_read (file, 0, magic, sizeof magic, NULL) &&
         (memcmp (magic, "PERFILE2", sizeof magic) == 0 || memcmp (magic, "2ELIFREP", sizeof magic) == 0);
}

static gboolean
is_perf_text (const GbFile *file)
{
  gsize size = MIN (gb_file_get_size (file), HEAD_BYTES);
  g_autofree guint8 *head = g_malloc0 (size + 4);

  /* Text, even in UTF-16, has no two zeros in a row. An .etl file has them at once, whatever text it holds.
   */
  if (size == 0 || !gb_file_read (file, 0, head, size, NULL) ||
      memmem (head, MIN (size, 64), "\0\0", 2) != NULL)
    return FALSE;

  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (head, (gssize) size, NULL);
  g_autoptr (GbPerfLines) lines = gb_perf_lines_new (stream, NULL);
  g_autoptr (GStringChunk) names = g_string_chunk_new (256);
  g_auto (GbPerfHeader) header = { 0 };
  GbPerfEvent event;

  for (const char *line; (line = gb_perf_lines_next (lines, NULL)) != NULL;)
    if (gb_perf_event_parse (&event, line, names) != NULL ||
        (gb_perf_header_read_line (&header, line) && header.perf_version != NULL))
      return TRUE;
  return FALSE;
}

gboolean
gb_perf_recognise (const GbFile *file)
{
  return is_perf_data (file) || is_perf_text (file);
}

static void
end_event (Reader *reader)
{
  GbPerfEvent *event = &reader->event;
  GbPerfEvent earliest;

  if (!reader->is_in_event)
    return;
  reader->is_in_event = FALSE;
  if (event->stack.innermost_frame == GB_NO_ID &&
      (gb_perf_event_is_sample (event) || gb_perf_event_is_scheduling (event)))
    event->stack = gb_perf_stacks_take (reader->stacks);
  gb_perf_stacks_drop (reader->stacks);
  gb_perf_queue_push (reader->queue, event);
  if (gb_perf_queue_is_full (reader->queue) && gb_perf_queue_pop (reader->queue, &earliest))
    gb_perf_recording_add (reader->recording, earliest);
}

static gboolean
begin_event (Reader *reader, const char *line, gint64 offset)
{
  GbPerfEvent event;
  const char *rest = gb_perf_event_parse (&event, line, reader->names);

  if (rest == NULL)
    return FALSE;
  end_event (reader);
  if (gb_perf_event_is_sample (&event) && gb_perf_stacks_push (reader->stacks, rest))
    event.stack = gb_perf_stacks_take_frame (reader->stacks);
  if (!event.is_bookkeeping)
    {
      if (event.time_ns < reader->previous_ns)
        gb_defect_counts_add (&reader->defect_counts,
                              (GbDefect){ GB_DEFECT_TIME_INVERSION, 1, offset, GB_NULL, GB_NULL });
      reader->previous_ns = event.time_ns;
      reader->latest_ns = MAX (reader->latest_ns, event.time_ns);
    }
  reader->event = event;
  reader->is_in_event = TRUE;
  reader->header->is_in_command_line = FALSE;
  return TRUE;
}

static gboolean
read_frame (const Reader *reader, const char *line)
{
  return reader->is_in_event && gb_perf_stacks_push (reader->stacks, line);
}

static gboolean
read_line (Reader *reader, const char *line, gint64 offset)
{
  if (*line == '\t')
    return read_frame (reader, line) || begin_event (reader, line, offset) ||
           reader->header->is_in_command_line;
  /* An editor may have turned a frame's tab into spaces, but then a damaged event must not pass for one. */
  if (begin_event (reader, line, offset) || (*line == ' ' && g_str_has_suffix (line, ")") &&
                                             strstr (line, ": ") == NULL && read_frame (reader, line)))
    return TRUE;
  end_event (reader);
  return *line == '\0' || gb_perf_header_read_line (reader->header, line);
}

static void
report_progress (const Reader *reader)
{
  GbRange samples = reader->header->samples;
  double share = 0;

  if (reader->text_file != NULL)
    share = (double) g_seekable_tell (reader->text_file) / (double) reader->text_bytes;
  else if (gb_range_length (samples) > 0)
    share = (double) (reader->latest_ns - samples.start_ns) / (double) gb_range_length (samples);
  if (reader->options->progress != NULL)
    reader->options->progress (READING_SHARE * CLAMP (share, 0, 1), reader->options->progress_data);
}

static gboolean
read_text (Reader *reader, GInputStream *stream, GError **error)
{
  g_autoptr (GbPerfLines) lines = gb_perf_lines_new (stream, reader->options->cancellable);
  g_autoptr (GError) failure = NULL;
  guint64 n_lines = 0;

  for (const char *line; (line = gb_perf_lines_next (lines, &failure)) != NULL;)
    {
      /* A place in perf's output is no place in the file. */
      gint64 offset = reader->text_file != NULL ? (gint64) gb_perf_lines_get_offset (lines) : GB_NULL;

      if (!read_line (reader, line, offset))
        gb_defect_counts_add (&reader->defect_counts,
                              (GbDefect){ GB_DEFECT_UNREADABLE_LINE, 1, offset, GB_NULL, GB_NULL });
      if (++n_lines % LINES_PER_REPORT == 0)
        report_progress (reader);
    }
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    gb_defect_counts_add_unplaced (&reader->defect_counts, GB_DEFECT_CUT_OFF, 1);
  else if (failure != NULL)
    {
      /* The caller names the file in errors of our own domain. */
      if (!g_cancellable_set_error_if_cancelled (reader->options->cancellable, error))
        g_set_error_literal (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, failure->message);
      return FALSE;
    }
  end_event (reader);
  for (GbPerfEvent event; gb_perf_queue_pop (reader->queue, &event);)
    gb_perf_recording_add (reader->recording, event);
  return TRUE;
}

static gboolean
read_text_file (Reader *reader, const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, reader->options->cancellable, error);

  reader->text_file = G_SEEKABLE (stream);
  return stream != NULL && read_text (reader, G_INPUT_STREAM (stream), error);
}

static gboolean
read_perf_data (Reader *reader, const char *path, GError **error)
{
  g_autoptr (GbPerfScript) script = gb_perf_script_start (path, error);

  return script != NULL && read_text (reader, gb_perf_script_get_output (script), error) &&
         gb_perf_script_wait (script, reader->options->cancellable, error);
}

gboolean
gb_perf_import (const GbFile *file, const char *path, GbStoreWriter *writer, const GbImportOptions *options,
                GError **error)
{
  g_autofree char *cache_folder = gb_cache_get_folder ();
  g_auto (GbPerfHeader) header = { 0 };
  g_autoptr (GStringChunk) names = g_string_chunk_new (1 << 12);
  g_autoptr (GbPerfStacks) stacks = gb_perf_stacks_new (writer);
  g_autoptr (GbPerfQueue) queue = gb_perf_queue_new ();
  Reader reader = { options,           .text_bytes = gb_file_get_size (file),
                    .header = &header, .names = names,
                    .stacks = stacks,  .queue = queue };
  g_autoptr (GbPerfRecording) recording = gb_perf_recording_new (
    &reader.defect_counts, g_access (cache_folder, W_OK) == 0 ? cache_folder : g_get_tmp_dir ());

  reader.recording = recording;
  if (!(is_perf_data (file) ? read_perf_data : read_text_file) (&reader, path, error))
    return FALSE;
  gb_perf_stacks_finish (stacks);
  return gb_perf_recording_finish (recording, &header, writer, options->cancellable, error);
}
