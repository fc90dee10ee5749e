/* 7z writes no file here: it lists the members, and then prints them all, one after another in that order. */
#include "import/archive/gb-members.h"

#include <glib/gi18n.h>

#define SKIP_BYTES ((gsize) 64 << 10)
#define MAX_MEMBERS 100000

typedef struct
{
  const GbFile *archive;
  GCancellable *cancellable;
  GInputStream *output;
  guint64 left_bytes;
} Stream;

typedef GSubprocess Child;

static void
end_child (Child *child)
{
  g_subprocess_force_exit (child);
  g_subprocess_wait (child, NULL, NULL);
  g_object_unref (child);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Child, end_child)

static char *
find_program (void)
{
  static const char *const names[] = { "7z", "7zz", "7za" };
  char *program = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (names) && program == NULL; i++)
    program = g_find_program_in_path (names[i]);
  return program;
}

gboolean
gb_seven_zip_is_installed (void)
{
  g_autofree char *program = find_program ();

  return program != NULL;
}

/* With a password given, it never asks for one. */
static Child *
start (const GbFile *archive, const char *command, const char *option, GError **error)
{
  g_autofree char *program = find_program ();
  g_autofree char *path = gb_file_get_path (archive);

  return g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, error,
                           program != NULL ? program : "7z", command, option, "-p-", "-spd", "--", path,
                           NULL);
}

static void
clear_member (gpointer member)
{
  g_free ((char *) ((GbMember *) member)->name);
}

static GArray *
list_members (const GbFile *archive, GCancellable *cancellable, GError **error)
{
  g_autoptr (Child) child = start (archive, "l", "-slt", error);
  g_autoptr (GDataInputStream) lines =
    child != NULL ? g_data_input_stream_new (g_subprocess_get_stdout_pipe (child)) : NULL;
  GArray *members = child != NULL ? g_array_new (FALSE, TRUE, sizeof (GbMember)) : NULL;
  gboolean is_in_list = FALSE;

  if (child == NULL)
    return NULL;
  g_array_set_clear_func (members, clear_member);
  for (char *line; members->len < MAX_MEMBERS &&
                   (line = g_data_input_stream_read_line (lines, NULL, cancellable, NULL)) != NULL;
       g_free (line))
    if (!is_in_list)
      is_in_list = g_str_has_prefix (line, "----------");
    else if (g_str_has_prefix (line, "Path = "))
      {
        GbMember member = { g_strdelimit (g_utf8_make_valid (line + strlen ("Path = "), -1), "\\", '/'),
                            .is_costly_to_skip = TRUE };

        g_array_append_val (members, member);
      }
    else if (g_str_has_prefix (line, "Size = ") && members->len > 0)
      g_array_index (members, GbMember, members->len - 1).size_bytes =
        g_ascii_strtoull (line + strlen ("Size = "), NULL, 10);
  return members;
}

static gssize
read_member (GbMember *member, guint8 *data, gsize size, GError **error)
{
  Stream *stream = member->state;
  gssize count =
    g_input_stream_read (stream->output, data, MIN (size, stream->left_bytes), stream->cancellable, error);

  if (count == 0 && stream->left_bytes > 0)
    return gb_members_fail (stream->archive, G_IO_ERROR_INVALID_DATA, _ ("7z could not read all of it"),
                            error) -
           1;
  stream->left_bytes -= MAX (count, 0);
  return count;
}

gboolean
gb_seven_zip_read_members (const GbFile *archive, GbMemberFunc func, gpointer user_data,
                           GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) members = list_members (archive, cancellable, error);
  g_autoptr (Child) child = members != NULL ? start (archive, "x", "-so", error) : NULL;
  g_autofree guint8 *skipped = g_malloc (SKIP_BYTES);

  if (child == NULL)
    return FALSE;

  Stream stream = { archive, cancellable, g_subprocess_get_stdout_pipe (child) };

  for (guint i = 0; i < members->len; i++)
    {
      GbMember *member = &g_array_index (members, GbMember, i);

      member->read = read_member;
      member->state = &stream;
      stream.left_bytes = member->size_bytes;
      if (member->size_bytes > 0 && !func (member, user_data, error))
        return FALSE;
      while (stream.left_bytes > 0)
        if (read_member (member, skipped, SKIP_BYTES, error) < 0)
          return FALSE;
    }
  /* Only its exit status tells of a wrong checksum. */
  if (g_input_stream_read (stream.output, skipped, 1, cancellable, NULL) == 0 &&
      g_subprocess_wait_check (child, cancellable, NULL))
    return TRUE;
  return !g_cancellable_set_error_if_cancelled (cancellable, error) &&
         gb_members_fail (archive, G_IO_ERROR_INVALID_DATA, _ ("7z found it damaged"), error);
}
