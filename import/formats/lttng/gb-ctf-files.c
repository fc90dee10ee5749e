/* The library reads only folders. It is given temporary ones, with numbered links to the files, so no name
 * from an archive becomes a path, and it sees nothing else that lies beside them. */
#include "import/formats/lttng/gb-ctf-files.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "import/formats/lttng/gb-ctf-packets.h"
#include "import/formats/lttng/gb-ctf-wire.h"
#include "model/base/gb-error.h"

#define METADATA_MAGIC 0x75d11d57
#define METADATA_HEAD_BYTES 37
#define HEAD_BYTES 512
/* After so many, a stream ends at its next damaged packet. */
#define MAX_RUNS 12

static const GbReaderProgram program = {
  "goldbar-read-ctf",
  N_ ("it is an LTTng trace, and this build of Goldbar cannot read those. Open it with Goldbar for Linux, in "
      "a build that has libbabeltrace2"),
  2
};

typedef struct Part Part;

struct Part
{
  const GbInput *input;
  char *folder;
  gboolean is_metadata;
  const Part *metadata; /* of a stream file, if its folder has any */
  GbCtfPackets packets;
  GbFile *mended;    /* or NULL */
  gboolean is_alone; /* it is a trace of its own, as that of its folder failed */
  gboolean is_left_out;
  gboolean ends_early; /* in the last run */
  guint64 trace;       /* in the last run, or GB_CTF_NONE */
};

typedef struct
{
  Part *parts;
  guint n_parts;
  guint64 n_bytes;
  GbTraceBuilder *builder;
  char *reason; /* the library's, for the first failure */
  gboolean has_ctf2;
} Files;

/* Its metadata is JSON, with a record separator before each part. */
static gboolean
is_ctf2 (const guint8 *head, gsize size)
{
  const gsize start =
    size > METADATA_HEAD_BYTES && gb_read_u32 (head) == METADATA_MAGIC ? METADATA_HEAD_BYTES : 0;

  if (start > 0)
    return head[start - 2] >= 2;
  return size > 0 && head[0] == 0x1e && memmem (head, size, "\"preamble\"", strlen ("\"preamble\"")) != NULL;
}

gboolean
gb_ctf_is_metadata (const guint8 *head, gsize size)
{
  static const char text[] = "/* CTF 1";

  return size >= strlen (text) &&
         (gb_read_u32 (head) == METADATA_MAGIC || gb_read_u32 (head) == GUINT32_SWAP_LE_BE (METADATA_MAGIC) ||
          memcmp (head, text, strlen (text)) == 0 || is_ctf2 (head, size));
}

static void
clear_files (Files *files)
{
  for (guint i = 0; i < files->n_parts; i++)
    {
      g_free (files->parts[i].folder);
      gb_ctf_packets_clear (&files->parts[i].packets);
      g_clear_pointer (&files->parts[i].mended, gb_file_close);
    }
  g_free (files->parts);
  g_free (files->reason);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Files, clear_files)

static gboolean
describe_parts (Files *files, const GPtrArray *inputs, GError **error)
{
  for (guint i = 0; i < inputs->len; i++)
    {
      const GbInput *input = inputs->pdata[i];
      guint8 head[HEAD_BYTES];
      const gsize size = gb_file_read_head (input->file, head, sizeof head, NULL);
      Part *part = &files->parts[i];

      *part = (Part){ input, g_path_get_dirname (input->name), gb_ctf_is_metadata (head, size) };
      files->has_ctf2 |= is_ctf2 (head, size);
      files->n_bytes += gb_file_get_size (input->file);
      if (!part->is_metadata &&
          !gb_ctf_packets_find (&part->packets, input->file, files->builder->options->cancellable, error))
        return FALSE;
    }
  for (Part *part = files->parts; part < files->parts + files->n_parts; part++)
    {
      for (guint i = 0; i < files->n_parts && !part->is_metadata && part->metadata == NULL; i++)
        if (files->parts[i].is_metadata && g_str_equal (files->parts[i].folder, part->folder))
          part->metadata = &files->parts[i];
      part->is_left_out = !part->is_metadata && part->metadata == NULL;
    }
  return TRUE;
}

/* @made gets the path. */
static gboolean
link_file (const GbFile *file, const char *folder, const char *name, GPtrArray *made, GError **error)
{
  g_autofree char *path = gb_file_get_path (file);
  g_autofree char *target = g_canonicalize_filename (path, NULL);
  g_autoptr (GFile) link = g_file_new_build_filename (folder, name, NULL);

  g_ptr_array_add (made, g_file_get_path (link));
  return g_file_make_symbolic_link (link, target, NULL, error);
}

static gboolean
link_part (const Files *files, Part *part, const char *root, guint64 *n_traces, GPtrArray *made,
           GError **error)
{
  const gboolean is_damaged = part->packets.n_damaged > 0 || part->packets.is_cut;

  if (is_damaged && part->mended == NULL &&
      (part->mended = gb_ctf_packets_copy (&part->packets, part->input->file, error)) == NULL)
    return FALSE;

  const GbFile *file = is_damaged ? part->mended : part->input->file;

  if (gb_file_get_size (file) == 0)
    return TRUE;
  for (const Part *other = files->parts; other < part && !part->is_alone; other++)
    if (other->metadata == part->metadata && other->trace != GB_CTF_NONE)
      part->trace = other->trace;

  const gboolean is_first = part->trace == GB_CTF_NONE;

  if (is_first)
    part->trace = (*n_traces)++;

  g_autofree char *folder = g_strdup_printf ("%s/%" G_GUINT64_FORMAT, root, part->trace);
  g_autofree char *name = g_strdup_printf ("%u", (guint) (part - files->parts));

  if (is_first)
    {
      g_mkdir (folder, 0700);
      g_ptr_array_add (made, g_strdup (folder));
    }
  return (!is_first || link_file (part->metadata->input->file, folder, "metadata", made, error)) &&
         link_file (file, folder, name, made, error);
}

static gboolean
run (const Files *files, GbMessages *messages, GError **error)
{
  g_autofree char *root = g_dir_make_tmp ("goldbar-ctf-XXXXXX", error);
  g_autoptr (GPtrArray) made = g_ptr_array_new_with_free_func (g_free);
  guint64 n_traces = 0;
  gboolean is_done = root != NULL;

  for (Part *part = files->parts; is_done && part < files->parts + files->n_parts; part++)
    {
      part->trace = GB_CTF_NONE;
      part->ends_early = FALSE;
      is_done =
        part->is_metadata || part->is_left_out || link_part (files, part, root, &n_traces, made, error);
    }

  g_autofree char *count = g_strdup_printf ("%" G_GUINT64_FORMAT, n_traces);

  is_done = is_done && gb_reader_program_run (&program, (const char *const[]){ root, count, NULL },
                                              files->n_bytes, files->builder->options, messages, error);
  for (guint i = made->len; i-- > 0;)
    g_remove (made->pdata[i]);
  if (root != NULL)
    g_rmdir (root);
  return is_done;
}

/* Nothing tells which of its files is at fault, so each is next tried by itself. */
static gboolean
split_trace (const Files *files, guint64 trace)
{
  gboolean is_changed = FALSE;

  for (Part *part = files->parts; part < files->parts + files->n_parts; part++)
    if (part->trace == trace && trace != GB_CTF_NONE)
      {
        part->is_left_out = part->is_alone;
        part->is_alone = is_changed = TRUE;
        part->trace = GB_CTF_NONE;
      }
  return is_changed;
}

/* The library names a stream by the first of its files. Returns the index of the packet in *@part. */
static guint
find_packet (const Files *files, Part **part, guint64 start_ticks)
{
  const Part *first = *part;

  for (Part *other = files->parts; other < files->parts + files->n_parts; other++)
    if (other->trace == first->trace && gb_ctf_packets_are_one_stream (&first->packets, &other->packets))
      for (guint i = 0; i < other->packets.packets->len; i++)
        if (g_array_index (other->packets.packets, GbCtfPacket, i).start_ticks == start_ticks)
          {
            *part = other;
            return i;
          }
  return 0;
}

static guint64
get_start (const Part *part)
{
  return part->packets.packets->len > 0 ? g_array_index (part->packets.packets, GbCtfPacket, 0).start_ticks
                                        : 0;
}

static gboolean
has_later_file (const Files *files, const Part *part)
{
  for (const Part *other = files->parts; other < files->parts + files->n_parts; other++)
    if (other->trace == part->trace && gb_ctf_packets_are_one_stream (&part->packets, &other->packets) &&
        get_start (other) > get_start (part))
      return TRUE;
  return FALSE;
}

/* Returns whether another run would give more. */
static gboolean
remove_cause (const Files *files, GbMessage *message, gboolean is_last_run)
{
  const guint64 trace = gb_cursor_u64 (&message->body);
  const guint64 file = gb_cursor_u64 (&message->body);
  const guint64 start_ticks = gb_cursor_u64 (&message->body);
  const gboolean is_crash = message->type == GB_MESSAGE_CRASH;

  if (file >= files->n_parts || files->parts[file].trace != trace)
    return split_trace (files, trace);

  Part *part = &files->parts[file];
  const guint index = find_packet (files, &part, start_ticks);
  const GArray *packets = part->packets.packets;

  if (is_crash && (packets->len == 0 || is_last_run))
    return part->is_left_out = TRUE;
  /* The last event of a cut packet is bound to fail, which ends its stream. */
  if (packets->len > 0 && g_array_index (packets, GbCtfPacket, index).is_cut && !is_crash &&
      !has_later_file (files, part))
    return FALSE;
  if (packets->len == 0 || is_last_run)
    {
      part->ends_early = TRUE;
      return FALSE;
    }
  gb_ctf_packets_drop (&part->packets, index);
  g_clear_pointer (&part->mended, gb_file_close);
  return TRUE;
}

static gboolean
remove_causes (Files *files, GbMessages *messages, gboolean is_last_run, gboolean *has_ended)
{
  gboolean is_changed = FALSE;

  *has_ended = FALSE;
  for (GbMessage message; gb_messages_next (messages, &message);)
    {
      *has_ended |= message.type == GB_MESSAGE_END;
      if (message.type != GB_CTF_FAILURE && message.type != GB_MESSAGE_CRASH)
        continue;
      is_changed |= remove_cause (files, &message, is_last_run);
      if (message.type == GB_CTF_FAILURE && files->reason == NULL)
        files->reason = gb_message_take_text (&message);
    }
  messages->position = 0;
  return is_changed;
}

static gboolean
are_one_stream (const Part *a, const Part *b)
{
  return a->metadata == b->metadata && a->is_left_out == b->is_left_out &&
         gb_ctf_packets_are_one_stream (&a->packets, &b->packets);
}

static void
count_damage (const Part *part, guint32 source, gboolean is_first, GbDefectCounts *counts)
{
  const GbCtfPackets *packets = &part->packets;
  /* A source is named by its first file. */
  const gint64 first_damage = is_first && packets->n_damaged > 0 ? (gint64) packets->first_damage : GB_NULL;
  const gint64 end = is_first ? (gint64) gb_file_get_size (part->input->file) : GB_NULL;

  if (part->is_left_out)
    {
      gb_defect_counts_add (counts, (GbDefect){ GB_DEFECT_BAD_STREAM, 1, GB_NULL, GB_NULL, GB_NULL, source });
      return;
    }
  gb_defect_counts_add (counts,
                        (GbDefect){ GB_DEFECT_BAD_STREAM_PACKET, packets->n_damaged + part->ends_early,
                                    first_damage, GB_NULL, GB_NULL, source });
  gb_defect_counts_add (counts,
                        (GbDefect){ GB_DEFECT_CUT_OFF, packets->is_cut, end, GB_NULL, GB_NULL, source });
}

static void
describe_streams (const Files *files, GbCtfFile *described)
{
  guint32 n_sources = 0;

  for (guint i = 0; i < files->n_parts; i++)
    {
      const Part *part = &files->parts[i];
      const Part *latest = part;
      guint first = i;

      described[i] = (GbCtfFile){ GB_NO_ID, .is_left_out = part->is_left_out };
      if (part->is_metadata)
        continue;
      for (guint j = files->n_parts; j-- > 0;)
        if (are_one_stream (part, &files->parts[j]))
          {
            first = j;
            latest = get_start (&files->parts[j]) > get_start (latest) ? &files->parts[j] : latest;
            described[i].stream_bytes += gb_file_get_size (files->parts[j].input->file);
          }
      described[i].source = first == i ? n_sources++ : described[first].source;
      described[i].lacks_end = latest->packets.lacks_end || latest->ends_early;
      count_damage (part, described[i].source, first == i, files->builder->defect_counts);
    }
}

static gboolean
check_any_is_read (const Files *files, GError **error)
{
  gboolean has_metadata = FALSE;

  for (guint i = 0; i < files->n_parts; i++)
    {
      if (files->parts[i].trace != GB_CTF_NONE)
        return TRUE;
      has_metadata |= files->parts[i].is_metadata;
    }
  if (!has_metadata)
    g_set_error_literal (
      error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
      _ ("this LTTng trace lacks its file “metadata”, without which no event can be read"));
  else if (files->has_ctf2)
    g_set_error_literal (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                         _ ("this trace is in CTF 2, which needs libbabeltrace2 2.1 or newer"));
  else if (files->reason != NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                 _ ("this LTTng trace is damaged, and libbabeltrace2 can read none of it: %s"),
                 files->reason);
  else
    g_set_error_literal (error, GB_ERROR, GB_ERROR_NOT_A_TRACE,
                         _ ("this LTTng trace has no event that can be read"));
  return FALSE;
}

gboolean
gb_ctf_files_read (const GPtrArray *inputs, GbTraceBuilder *builder, GbMessages *messages,
                   GbCtfFile *described, GError **error)
{
  g_auto (Files) files = { g_new0 (Part, inputs->len), inputs->len, .builder = builder };
  gboolean has_ended = FALSE;

  g_autofree char *program_path = gb_reader_program_find (&program, error);

  if (program_path == NULL || !describe_parts (&files, inputs, error))
    return FALSE;
  /* From MAX_RUNS on, each further run has a file less, or a trace taken apart. */
  for (guint n_runs = 1;; n_runs++)
    {
      if (!run (&files, messages, error))
        return FALSE;
      if (!remove_causes (&files, messages, n_runs >= MAX_RUNS, &has_ended))
        break;
    }
  gb_defect_counts_add_unplaced (builder->defect_counts, GB_DEFECT_READER_STOPPED, !has_ended);
  describe_streams (&files, described);
  return check_any_is_read (&files, error);
}
