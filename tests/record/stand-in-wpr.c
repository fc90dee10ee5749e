/* A STAND-IN for wpr.exe. It records nothing. It takes the options in Microsoft's "WPR Command-Line Options",
 * refuses all others, and saves Goldbar's simulated demo. That page has the first error below, and the others
 * are as users of the real program have reported them.
 *
 * Its "machine" is the folder that STAND_IN_WPR names:
 *
 *   calls            the arguments of each run, a line each, with | between them
 *   running-NAME     a recording of that instance
 *   boot-NAME        one that is set up for the next boot
 *   heap-PROGRAM     heap tracing is on
 *
 * A test makes these to bring about a case:
 *
 *   busy             the kernel's logger is someone else's
 *   refuses-files    it takes no .wprp file
 *   fails-OPTION     each of its bytes makes one run of that option fail
 *   demo             names the demo to save
 *   restarted        Windows has booted since
 *   huge             the recording's temporary file grows larger than any disk has free */
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "app/demo/gb-demo.h"
#include "model/base/gb-files.h"
#include "model/base/gb-system.h"

#define NOT_RUNNING 0xc5583000, "There are no trace profiles running."
#define ALREADY_RUNNING 0xc5583001, "The profiles are already running."
#define COLLECTOR_RUNNING 0x800700b7, "The event collector was already running."
#define BAD_ARGUMENT 0x80070057, "The parameter is incorrect."
#define DISK_FULL 0x80070070, "There is not enough space on the disk."

#define TEMPORARY_FILE "WPR_initiated_WPR System Collector.etl"

static int
fail (guint32 code, const char *text)
{
  printf ("\n\t%s\n\n\tError code: 0x%08x\n", text, code);
  /* Linux keeps only a byte of it. */
  return G_DIR_SEPARATOR == '\\' ? (int) code : 1;
}

static char *
locate (const char *kind, const char *name)
{
  return g_strconcat (g_getenv ("STAND_IN_WPR"), "/", kind, name, NULL);
}

/* NULL if there is no such file. */
static char *
get (const char *kind, const char *name)
{
  g_autofree char *path = locate (kind, name);
  char *text = NULL;

  g_file_get_contents (path, &text, NULL, NULL);
  return text;
}

static gboolean
has (const char *kind, const char *name)
{
  g_autofree char *text = get (kind, name);

  return text != NULL;
}

/* A NULL @text removes the file. */
static int
set (const char *kind, const char *name, const char *text)
{
  g_autofree char *path = locate (kind, name);

  if (text == NULL)
    g_unlink (path);
  return text != NULL &&
         !g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL);
}

static gboolean
is_profile (const char *text)
{
  static const char *const built_in[] = { "GeneralProfile",
                                          "CPU",
                                          "DiskIO",
                                          "FileIO",
                                          "Registry",
                                          "Network",
                                          "Heap",
                                          "Pool",
                                          "VirtualAllocation",
                                          "Power",
                                          "Minifilter",
                                          "GPU",
                                          "Handle",
                                          "DesktopComposition",
                                          "DotNET",
                                          NULL };
  const char *bang = strrchr (text, '!');
  g_autofree char *path = bang != NULL ? g_strndup (text, bang - text) : NULL;
  g_autofree char *name = bang != NULL ? g_strdup_printf ("Name=\"%s\"", bang + 1) : NULL;
  g_autofree char *xml = NULL;

  if (bang == NULL)
    return g_strv_contains (built_in, text);
  return !has ("refuses-files", "") && g_file_get_contents (path, &xml, NULL, NULL) &&
         strstr (xml, name) != NULL;
}

static void
write_temporary_file (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  FILE *stream = g_fopen (path, "wb");
  g_autoptr (GFileInfo) disk =
    g_file_query_filesystem_info (file, G_FILE_ATTRIBUTE_FILESYSTEM_SIZE, NULL, NULL);

  /* It is a hole, and takes no room. */
  if (has ("huge", "") &&
      fseeko (stream, (off_t) g_file_info_get_attribute_uint64 (disk, G_FILE_ATTRIBUTE_FILESYSTEM_SIZE),
              SEEK_SET) == 0)
    fputc (0, stream);
  fclose (stream);
}

static int
start (char **words, const char *kind, const char *instance)
{
  const char *verb = words[0];
  g_autofree char *temporary = NULL;

  for (; *words != NULL; words++)
    if (g_str_equal (*words, "-recordtempto") && words[1] != NULL &&
        g_file_test (words[1], G_FILE_TEST_IS_DIR) && temporary == NULL)
      temporary = g_build_filename (*++words, TEMPORARY_FILE, NULL);
    else if (g_str_equal (*words, verb) && words[1] != NULL && is_profile (words[1]))
      words++;
    else if (!g_str_equal (*words, "-filemode"))
      return fail (BAD_ARGUMENT);
  if (has (kind, instance))
    return fail (ALREADY_RUNNING);
  if (has ("busy", ""))
    return fail (COLLECTOR_RUNNING);
  if (temporary != NULL)
    write_temporary_file (temporary);
  return set (kind, instance, temporary != NULL ? temporary : "");
}

/* Without a @path, it cancels. */
static int
stop (const char *path, const char *kind, const char *instance)
{
  g_autofree char *temporary = get (kind, instance);
  const gboolean is_boot = g_str_equal (kind, "boot-");

  if (temporary == NULL)
    return fail (NOT_RUNNING);
  if (path != NULL && (!is_boot || has ("restarted", "")))
    {
      g_autofree char *name = get ("demo", "");
      g_autofree char *demo = gb_demo_ensure (gb_demos_find (is_boot ? "boot" : name, NULL), NULL);
      gsize size;
      g_autofree char *bytes = gb_files_read (demo, &size, NULL);

      if (!gb_files_replace (path, bytes, size, NULL))
        return fail (DISK_FULL);
    }
  g_unlink (temporary);
  return set (kind, instance, NULL);
}

static int
configure_heap (const char *program, const char *setting)
{
  if (setting == NULL)
    return printf ("\tHeap tracing is %s for the process: %s\n",
                   has ("heap-", program) ? "enabled" : "disabled", program) < 0;
  if (!g_str_equal (setting, "enable") && !g_str_equal (setting, "disable"))
    return fail (BAD_ARGUMENT);
  return set ("heap-", program, g_str_equal (setting, "enable") ? "" : NULL);
}

static int
dispatch (char **words, const char *instance)
{
  const gboolean is_boot = g_strcmp0 (words[0], "-boottrace") == 0;
  const char *kind = is_boot ? "boot-" : "running-";
  const guint count = g_strv_length (words += is_boot);
  g_autofree char *failures = count > 0 ? get ("fails", words[0]) : NULL;

  if (failures != NULL && *failures != '\0')
    return set ("fails", words[0], failures + 1) | fail (DISK_FULL);
  if (count >= 2 && g_str_equal (words[0], is_boot ? "-addboot" : "-start"))
    return start (words, kind, instance);
  if ((count == 2 || count == 3) && g_str_equal (words[0], is_boot ? "-stopboot" : "-stop"))
    return stop (words[1], kind, instance);
  if (count == 1 && g_str_equal (words[0], is_boot ? "-cancelboot" : "-cancel"))
    return stop (NULL, kind, instance);
  if (count == 2 && g_str_equal (words[0], "-marker") && *words[1] != '-')
    return has (kind, instance) ? 0 : fail (NOT_RUNNING);
  if ((count == 2 || count == 3) && g_str_equal (words[0], "-HeapTracingConfig"))
    return configure_heap (words[1], words[2]);
  return fail (BAD_ARGUMENT);
}

int
main (int argc, char **argv)
{
  gb_system_start ();

  g_auto (GStrv) words = g_strdupv (argv);
  const guint count = g_strv_length (words);
  g_autofree char *before = get ("calls", "");
  g_autofree char *line = g_strjoinv ("|", words + 1);
  g_autofree char *calls = g_strconcat (before != NULL ? before : "", line, "\n", NULL);
  g_autofree char *instance = NULL;

  set ("calls", "", calls);
  /* It must be the last option. */
  if (count > 2 && g_str_equal (words[count - 2], "-instancename"))
    {
      instance = g_steal_pointer (&words[count - 1]);
      g_clear_pointer (&words[count - 2], g_free);
    }
  return dispatch (words + 1, instance != NULL ? instance : "default");
}
