/* What recording needs of the system. platform/ has the code. */
#pragma once

#include <gio/gio.h>

/* A connection to a process that outlives this one, and that Ctrl+C does not reach. */
typedef struct GbLink GbLink;

/* Starts @arguments, with an address for gb_link_join() after them. On Windows the process is elevated, and
 * this blocks while the user is asked. */
GbLink *gb_link_start (const char *const *arguments, GError **error);
GbLink *gb_link_join (const char *address, GError **error);
/* Does nothing once the other side is gone. */
void gb_link_write (GbLink *link, const char *text);
/* Appends what arrives within the time. FALSE once the other side is gone, and all has been read. */
gboolean gb_link_read (GbLink *link, GString *received, guint timeout_ms);
void gb_link_free (GbLink *link);

/* A user's program, with this one's rights, input and output. Freeing it leaves it running. */
typedef struct GbChild GbChild;

/* It does nothing until gb_child_run(). @typed is the line that @arguments were parted from, or NULL. A
 * program on Windows parts its line itself, and gets that one unchanged. */
GbChild *gb_child_new (const char *const *arguments, const char *typed, GError **error);
/* So that it can be watched from its first instruction. 0 on Windows. */
guint32 gb_child_get_id (const GbChild *child);
gboolean gb_child_run (GbChild *child, GError **error);
gboolean gb_child_has_ended (GbChild *child, guint32 *status);
void gb_child_free (GbChild *child);

/* Runs a tool to its end, and returns all that it printed, as UTF-8. */
char *gb_platform_run_tool (const char *const *arguments, guint32 *status, GError **error);
/* The path of "goldbar" or "goldbar-cli" in this installation, or NULL. */
char *gb_platform_find_own_program (const char *name);
/* NULL on Linux. */
char *gb_platform_find_wpr (void);

/* While @catches, Ctrl+C, a request to end and the closing of the terminal only set a flag. */
void gb_platform_catch_interrupts (gboolean catches);
gboolean gb_platform_was_interrupted (void);
/* Blocks until the user has typed a line. NULL if this process has no keyboard. */
char *gb_platform_read_typed_line (void);

/* Of all CPUs since the machine started, in any unit. */
typedef struct
{
  guint64 busy;
  guint64 total;
} GbCpuTimes;

gboolean gb_platform_read_cpu_times (GbCpuTimes *times);
/* The ids, with commas between them, of the other processes that this one may look into. With @name, only
 * those of that name or id. Empty on Windows. */
char *gb_platform_list_own_processes (const char *name);
/* Under sudo, makes the file the property of the user who called it. */
void gb_platform_give_to_caller (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbLink, gb_link_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbChild, gb_child_free)
