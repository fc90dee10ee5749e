#include "tests/bench/gb-big-trace.h"
#include "tests/formats/gb-pml-story.h"

static gboolean
write_perf (guint64 count, const char *path, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint64 i = 0; i < count; i++)
    {
      const guint pid = 100 + gb_big_trace_mix (i) % 50;

      g_string_append_printf (text, "server%u %u/%u [%03u] %u.%06u: 250000 cpu-clock:\n", pid, pid, pid,
                              (guint) (i % 4), (guint) (100 + i / 16000), (guint) (i % 16000 * 62));
      for (guint depth = 12; depth > 0; depth--)
        {
          const guint function =
            depth * 16 + (depth > 8 ? (guint) (gb_big_trace_mix ((guint64) i * depth) % 8) : 0);

          g_string_append_printf (text, "\t%16x work%u+0x10 (/usr/bin/server)\n", 0x400010 + function * 64,
                                  function);
        }
      g_string_append_c (text, '\n');
    }
  return g_file_set_contents (path, text->str, (gssize) text->len, error);
}

static gboolean
write_procmon (guint64 count, const char *path, GError **error)
{
  GbPmlWriter *writer = gb_pml_story_begin (8);

  for (guint64 i = 0; i < count; i++)
    {
      g_autofree char *key =
        g_strdup_printf ("HKLM\\Software\\Key%u", (guint) (gb_big_trace_mix (i) % 50000));

      gb_pml_story_add_key (writer, (gint64) i / 100, key, FRAMES (KERNEL + i % 64, LIB + i % 500, APP + 1));
    }

  g_autoptr (GByteArray) log = gb_pml_writer_finish (writer);

  return g_file_set_contents (path, (const char *) log->data, log->len, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc != 4)
    {
      g_autofree char *shapes = g_strjoinv ("|", (char **) gb_big_trace_shapes);

      g_printerr ("Usage: write-big-trace %s|perf|procmon SCALE OUT\n", shapes);
      return 2;
    }
  const double scale = g_ascii_strtod (argv[2], NULL);

  if (g_str_equal (argv[1], "perf")      ? write_perf ((guint64) (scale * 1e6), argv[3], &error)
      : g_str_equal (argv[1], "procmon") ? write_procmon ((guint64) (scale * 2e6), argv[3], &error)
                                         : gb_big_trace_write (argv[1], scale, argv[3], &error) > 0)
    return 0;
  g_printerr ("%s\n", error->message);
  return 1;
}
