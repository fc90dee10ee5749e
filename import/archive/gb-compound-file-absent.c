/* In a build without libgsf. */
#include <glib/gi18n.h>

#include "import/archive/gb-members.h"

gboolean
gb_compound_file_read_members (const GbFile *archive, GbMemberFunc func, gpointer user_data,
                               GCancellable *cancellable, GError **error)
{
  return gb_members_fail (archive, G_IO_ERROR_FAILED,
                          _ ("it is a compound document, such as a Visual Studio session, and this Goldbar "
                             "was built without libgsf"),
                          error);
}
