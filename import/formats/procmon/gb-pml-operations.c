#include "import/formats/procmon/gb-pml-operations.h"

#define UNKNOWN "<Unknown>"

typedef struct
{
  const char *const *names;
  gsize count;
} Names;

/* The spelling is Process Monitor's, mistakes included, as its users filter by it. */
/* clang-format off */
#define NAMES(...) { (const char *const[]){ __VA_ARGS__ }, G_N_ELEMENTS (((const char *const[]){ __VA_ARGS__ })) }

static const Names by_class[] = {
  [GB_PML_PROCESS] = NAMES (
    "Process Defined", "Process Create", "Process Exit", "Thread Create", "Thread Exit", "Load Image",
    "Thread Profile", "Process Start", "Process Statistics", "System Statistics"),
  [GB_PML_REGISTRY] = NAMES (
    "RegOpenKey", "RegCreateKey", "RegCloseKey", "RegQueryKey", "RegSetValue", "RegQueryValue", "RegEnumValue",
    "RegEnumKey", "RegSetInfoKey", "RegDeleteKey", "RegDeleteValue", "RegFlushKey", "RegLoadKey",
    "RegUnloadKey", "RegRenameKey", "RegQueryMultipleValueKey", "RegSetKeySecurity", "RegQueryKeySecurity"),
  [GB_PML_FILE_SYSTEM] = NAMES (
    "VolumeDismount", "VolumeMount", "FASTIO_MDL_WRITE_COMPLETE", "WriteFile", "FASTIO_MDL_READ_COMPLETE",
    "ReadFile", "QueryOpen", "FASTIO_CHECK_IF_POSSIBLE", "IRP_MJ_12", "IRP_MJ_11", "IRP_MJ_10", "IRP_MJ_9",
    "IRP_MJ_8", "FASTIO_NOTIFY_STREAM_FO_CREATION", "FASTIO_RELEASE_FOR_CC_FLUSH",
    "FASTIO_ACQUIRE_FOR_CC_FLUSH", "FASTIO_RELEASE_FOR_MOD_WRITE", "FASTIO_ACQUIRE_FOR_MOD_WRITE",
    "FASTIO_RELEASE_FOR_SECTION_SYNCHRONIZATION", "CreateFileMapping", "CreateFile", "CreatePipe",
    "IRP_MJ_CLOSE", "ReadFile", "WriteFile", "QueryInformationFile", "SetInformationFile", "QueryEAFile",
    "SetEAFile", "FlushBuffersFile", "QueryVolumeInformation", "SetVolumeInformation", "DirectoryControl",
    "FileSystemControl", "DeviceIoControl", "InternalDeviceIoControl", "Shutdown", "LockUnlockFile",
    "CloseFile", "CreateMailSlot", "QuerySecurityFile", "SetSecurityFile", "Power", "SystemControl",
    "DeviceChange", "QueryFileQuota", "SetFileQuota", "PlugAndPlay"),
  [GB_PML_PROFILING] = NAMES ("Thread Profiling", "Process Profiling", "Debug Output Profiling"),
  [GB_PML_NETWORK] = NAMES (
    "UDP Unknown", "UDP Other", "UDP Send", "UDP Receive", "UDP Accept", "UDP Connect", "UDP Disconnect",
    "UDP Reconnect", "UDP Retransmit", "UDP TCPCopy"),
};

static const Names tcp = NAMES (
  "TCP Unknown", "TCP Other", "TCP Send", "TCP Receive", "TCP Accept", "TCP Connect", "TCP Disconnect",
  "TCP Reconnect", "TCP Retransmit", "TCP TCPCopy");

static const Names by_file_operation[] = {
  [GB_PML_QUERY_INFORMATION] = NAMES (
    [4] = "QueryBasicInformationFile", "QueryStandardInformationFile", "QueryFileInternalInformationFile",
    "QueryEaInformationFile", [9] = "QueryNameInformationFile", [14] = "QueryPositionInformationFile",
    [18] = "QueryAllInformationFile", [20] = "QueryEndOfFile", [22] = "QueryStreamInformationFile",
    [28] = "QueryCompressionInformationFile", "QueryId", [31] = "QueryMoveClusterInformationFile",
    [34] = "QueryNetworkOpenInformationFile", "QueryAttributeTagFile", [37] = "QueryIdBothDirectory",
    [39] = "QueryValidDataLength", "QueryShortNameInformationFile", [43] = "QueryIoPiorityHint",
    [46] = "QueryLinks", [48] = "QueryNormalizedNameInformationFile",
    "QueryNetworkPhysicalNameInformationFile", "QueryIdGlobalTxDirectoryInformation",
    "QueryIsRemoteDeviceInformation", "QueryAttributeCacheInformation", "QueryNumaNodeInformation",
    "QueryStandardLinkInformation", "QueryRemoteProtocolInformation",
    "QueryRenameInformationBypassAccessCheck", "QueryLinkInformationBypassAccessCheck",
    "QueryVolumeNameInformation", "QueryIdInformation", "QueryIdExtdDirectoryInformation",
    [62] = "QueryHardLinkFullIdInformation", "QueryIdExtdBothDirectoryInformation",
    [67] = "QueryDesiredStorageClassInformation", "QueryStatInformation", "QueryMemoryPartitionInformation",
    "QuerySatLxInformation", "QueryCaseSensitiveInformation", "QueryLinkInformationEx",
    "QueryLinkInfomraitonBypassAccessCheck", "QueryStorageReservedIdInformation",
    "QueryCaseSensitiveInformationForceAccessCheck"),
  [GB_PML_SET_INFORMATION] = NAMES (
    [4] = "SetBasicInformationFile", [10] = "SetRenameInformationFile", "SetLinkInformationFile",
    [13] = "SetDispositionInformationFile", "SetPositionInformationFile",
    [19] = "SetAllocationInformationFile", "SetEndOfFileInformationFile", [22] = "SetFileStreamInformation",
    "SetPipeInformation", [39] = "SetValidDataLengthInformationFile", "SetShortNameInformation",
    [61] = "SetReplaceCompletionInformation", [64] = "SetDispositionInformationEx", "SetRenameInformationEx",
    "SetRenameInformationExBypassAccessCheck", [72] = "SetLinkInformationEx",
    [74] = "SetStorageReservedIdInformation"),
  [GB_PML_QUERY_VOLUME] = NAMES (
    [1] = "QueryInformationVolume", "QueryLabelInformationVolume", "QuerySizeInformationVolume",
    "QueryDeviceInformationVolume", "QueryAttributeInformationVolume", "QueryControlInformationVolume",
    "QueryFullSizeInformationVolume", "QueryObjectIdInformationVolume"),
  [GB_PML_SET_VOLUME] = NAMES (
    [1] = "SetControlInformationVolume", "SetLabelInformationVolume", [8] = "SetObjectIdInformationVolume"),
  [GB_PML_DIRECTORY_CONTROL] = NAMES ([1] = "QueryDirectory", "NotifyChangeDirectory"),
  [GB_PML_LOCK_CONTROL] = NAMES ([1] = "LockFile", "UnlockFileSingle", "UnlockFileAll", "UnlockFileByKey"),
  [GB_PML_PLUG_AND_PLAY] = NAMES (
    "StartDevice", "QueryRemoveDevice", "RemoveDevice", "CancelRemoveDevice", "StopDevice", "QueryStopDevice",
    "CancelStopDevice", "QueryDeviceRelations", "QueryInterface", "QueryCapabilities", "QueryResources",
    "QueryResourceRequirements", "QueryDeviceText", "FilterResourceRequirements", [15] = "ReadConfig",
    "WriteConfig", "Eject", "SetLock", "QueryId", "QueryPnpDeviceState", "QueryBusInformation",
    "DeviceUsageNotification", "SurpriseRemoval", "QueryLegacyBusInformation"),
};
/* clang-format on */

static const char *
find_name (Names list, guint index)
{
  return index < list.count && list.names[index] != NULL ? list.names[index] : UNKNOWN;
}

const char *
gb_pml_name_operation (GbPmlClass event_class, guint16 operation, guint8 variant)
{
  if (event_class == GB_PML_FILE_SYSTEM && operation < G_N_ELEMENTS (by_file_operation) &&
      by_file_operation[operation].count > 0 && (variant != 0 || operation == GB_PML_PLUG_AND_PLAY))
    return find_name (by_file_operation[operation], variant);
  return find_name (event_class == GB_PML_NETWORK && variant ? tcp : by_class[event_class], operation);
}
