/* Runs goldbar-cli on seeded mutations of real traces, under caps on its memory and time. A mutation depends
 * only on its file and its seed, so `--seed SEED --count 1 --keep FOLDER FILE` gives a reported one again. */
#include <archive.h>
#include <archive_entry.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/fuzz/gb-mutate.h"

#define MAX_BYTES ((rlim_t) 2 << 30)
#define MAX_SECONDS 10
#define BLOCK_BYTES (1 << 16)
#define STATUS_DAMAGED 3

typedef struct
{
  char *name;
  GBytes *contents;
} Member;

typedef struct
{
  const char *program;
  char *folder;
  char *keep_folder;
  guint n_by_status[STATUS_DAMAGED + 1]; /* of `check` */
  guint n_crashes;
  guint n_hangs;
  gint64 longest_us;
} Campaign;

static void
clear_member (gpointer data)
{
  Member *member = data;

  g_free (member->name);
  g_bytes_unref (member->contents);
}

/* The traces in an archive. None if @file is no archive that libarchive reads. */
static GArray *
unpack_traces (GBytes *file)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (Member));
  g_autofree guint8 *block = g_malloc (BLOCK_BYTES);
  struct archive *reader = archive_read_new ();
  struct archive_entry *entry;

  g_array_set_clear_func (members, clear_member);
  archive_read_support_format_zip (reader);
  archive_read_support_format_7zip (reader);
  archive_read_support_format_cab (reader);

  const int status =
    archive_read_open_memory (reader, g_bytes_get_data (file, NULL), g_bytes_get_size (file));

  while (status == ARCHIVE_OK && archive_read_next_header (reader, &entry) == ARCHIVE_OK)
    {
      const char *name = archive_entry_pathname (entry);
      g_autoptr (GByteArray) contents = g_byte_array_new ();

      if (name == NULL || !g_str_has_suffix (name, ".etl"))
        continue;
      for (gssize size; (size = archive_read_data (reader, block, BLOCK_BYTES)) > 0;)
        g_byte_array_append (contents, block, size);
      if (contents->len > 0)
        g_array_append_vals (
          members, &(Member){ g_strdup (name), g_byte_array_free_to_bytes (g_steal_pointer (&contents)) }, 1);
    }
  archive_read_free (reader);
  return members;
}

/* As a zip without compression, which would take most of the time. */
static void
write_with_one_mutated (const GArray *members, GRand *random, const char *path)
{
  const guint chosen = g_rand_int (random) % members->len;
  struct archive *writer = archive_write_new ();

  archive_write_set_format_zip (writer);
  archive_write_zip_set_compression_store (writer);
  archive_write_open_filename (writer, path);
  for (guint i = 0; i < members->len; i++)
    {
      const Member *member = &g_array_index (members, Member, i);
      g_autoptr (GBytes) contents =
        i == chosen ? gb_mutate (member->contents, random) : g_bytes_ref (member->contents);
      const gssize size = (gssize) g_bytes_get_size (contents);
      struct archive_entry *entry = archive_entry_new ();

      archive_entry_set_pathname (entry, member->name);
      archive_entry_set_mode (entry, AE_IFREG | 0644);
      archive_entry_set_size (entry, size);
      if (archive_write_header (writer, entry) != ARCHIVE_OK ||
          archive_write_data (writer, g_bytes_get_data (contents, NULL), size) != size)
        g_error ("%s: %s", path, archive_error_string (writer));
      archive_entry_free (entry);
    }
  if (archive_write_free (writer) != ARCHIVE_OK)
    g_error ("%s cannot be finished", path);
}

/* Damage to an archive mostly ends at its checksums, so half the mutations are of a trace inside it. */
static void
write_mutation (GBytes *file, const GArray *members, guint32 seed, const char *path)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GError) error = NULL;

  if (members->len > 0 && g_rand_boolean (random))
    {
      write_with_one_mutated (members, random, path);
      return;
    }

  g_autoptr (GBytes) mutated = gb_mutate (file, random);

  if (!g_file_set_contents_full (path, g_bytes_get_data (mutated, NULL), (gssize) g_bytes_get_size (mutated),
                                 G_FILE_SET_CONTENTS_NONE, 0644, &error))
    g_error ("%s", error->message);
}

/* In the child. Both caps last through exec. */
static void
set_caps (gpointer unused)
{
  setrlimit (RLIMIT_AS, &(struct rlimit){ MAX_BYTES, MAX_BYTES });
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, 0 });
  alarm (MAX_SECONDS);
}

/* Returns the exit status, or -1 after reporting a crash or a hang. */
static int
run_command (Campaign *campaign, const char *command, const char *path, const char *origin)
{
  const char *arguments[] = { campaign->program, command, path, NULL };
  const gint64 start_us = g_get_monotonic_time ();
  g_autoptr (GError) error = NULL;
  g_autofree char *messages = NULL;
  int status;

  if (!g_spawn_sync (NULL, (char **) arguments, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, set_caps, NULL, NULL,
                     &messages, &status, &error))
    g_error ("%s", error->message);
  campaign->longest_us = MAX (campaign->longest_us, g_get_monotonic_time () - start_us);
  if (WIFEXITED (status) && (WEXITSTATUS (status) <= 1 || WEXITSTATUS (status) == STATUS_DAMAGED))
    return WEXITSTATUS (status);

  const gboolean is_hang = WIFSIGNALED (status) && WTERMSIG (status) == SIGALRM;

  campaign->n_hangs += is_hang;
  campaign->n_crashes += !is_hang;
  g_print ("%s: %s of %s (%s %d)\n%s", is_hang ? "Hang" : "Crash", command, origin,
           WIFSIGNALED (status) ? "signal" : "status",
           WIFSIGNALED (status) ? WTERMSIG (status) : WEXITSTATUS (status), messages);
  return -1;
}

static void
empty_folder (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (g_remove (path) != 0)
        {
          empty_folder (path);
          g_rmdir (path);
        }
    }
}

/* With every @step-th seed from @first_seed. */
static void
mutate_file (Campaign *campaign, const char *source, guint32 first_seed, guint32 end_seed, guint32 step)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GMappedFile) mapped = g_mapped_file_new (source, FALSE, &error);

  if (mapped == NULL || g_mapped_file_get_length (mapped) == 0)
    {
      g_printerr ("%s: %s\n", source, mapped == NULL ? error->message : "it is empty");
      g_rmdir (campaign->folder);
      exit (2);
    }

  g_autoptr (GBytes) file = g_mapped_file_get_bytes (mapped);
  g_autoptr (GArray) members = unpack_traces (file);

  for (guint32 seed = first_seed; seed < end_seed; seed += step)
    {
      g_autofree char *origin = g_strdup_printf ("%s with seed %u", source, seed);
      g_autofree char *path = g_strdup_printf (
        "%s/mutation-%u", campaign->keep_folder != NULL ? campaign->keep_folder : campaign->folder, seed);

      write_mutation (file, members, seed, path);

      const int status = run_command (campaign, "check", path, origin);

      if (status >= 0)
        {
          campaign->n_by_status[status]++;
          run_command (campaign, "info", path, origin);
        }
      empty_folder (campaign->folder);
    }
}

int
main (int argc, char **argv)
{
  Campaign campaign = { 0 };
  int count = 1000;
  int seed = 1;
  const GOptionEntry entries[] = {
    { "count", 0, 0, G_OPTION_ARG_INT, &count, "Mutations, shared among the files (1000)", "N" },
    { "seed", 0, 0, G_OPTION_ARG_INT, &seed, "The first mutation's; each next has one more (1)", "N" },
    { "keep", 0, 0, G_OPTION_ARG_FILENAME, &campaign.keep_folder, "Leave the mutations here", "FOLDER" },
    { NULL },
  };
  g_autoptr (GOptionContext) context = g_option_context_new ("GOLDBAR-CLI FILE...");
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error) || argc < 3 || count < 1 || seed < 0 ||
      (campaign.folder = g_dir_make_tmp ("goldbar-mutations-XXXXXX", &error)) == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Wrong usage; see --help.");
      return 2;
    }
  campaign.program = argv[1];
  g_setenv ("XDG_CACHE_HOME", campaign.folder, TRUE);
  g_setenv ("G_DEBUG", "fatal-criticals", TRUE);
  if (campaign.keep_folder != NULL)
    g_mkdir_with_parents (campaign.keep_folder, 0777);
  for (int i = 0; i < MIN (argc - 2, count); i++)
    mutate_file (&campaign, argv[2 + i], (guint32) seed + i, (guint32) seed + count, argc - 2);
  g_rmdir (campaign.folder);
  g_print (
    "%d mutations: %u opened whole, %u opened with damage, %u refused; %u crashes, %u hangs; the longest "
    "run took %.1f s\n",
    count, campaign.n_by_status[0], campaign.n_by_status[STATUS_DAMAGED], campaign.n_by_status[1],
    campaign.n_crashes, campaign.n_hangs, (double) campaign.longest_us / G_USEC_PER_SEC);
  g_free (campaign.folder);
  g_free (campaign.keep_folder);
  return campaign.n_crashes + campaign.n_hangs > 0;
}
