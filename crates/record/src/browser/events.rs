//! The events of the DevTools protocol that matter here.

use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize)]
#[serde(tag = "method", content = "params", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "Target.attachedToTarget")]
    Attached { session_id: String, target_info: TargetInfo },
    #[serde(rename = "Target.detachedFromTarget")]
    Detached { session_id: String },
    #[serde(rename = "Inspector.targetCrashed")]
    Crashed {},

    #[serde(rename = "Page.frameAttached")]
    FrameAttached { frame_id: String, parent_frame_id: String },
    #[serde(rename = "Page.frameDetached")]
    FrameDetached { frame_id: String, reason: String },
    /// By the page, and not by the user.
    #[serde(rename = "Page.frameRequestedNavigation")]
    NavigationRequested { frame_id: String, url: String, disposition: String },
    #[serde(rename = "Page.frameStartedNavigating")]
    NavigationStarted { frame_id: String, url: String },
    #[serde(rename = "Page.frameNavigated")]
    Navigated { frame: FrameInfo },
    #[serde(rename = "Page.javascriptDialogOpening")]
    DialogOpened { message: String, url: String },
    #[serde(rename = "Page.javascriptDialogClosed")]
    DialogClosed { result: bool, user_input: String },
    #[serde(rename = "Page.fileChooserOpened")]
    ChooserOpened { frame_id: String, backend_node_id: i64 },
    #[serde(rename = "Input.dragIntercepted")]
    DragBegan { data: Value },

    #[serde(rename = "Runtime.executionContextCreated")]
    ContextCreated { context: Context },
    #[serde(rename = "Runtime.executionContextDestroyed")]
    ContextDestroyed { execution_context_id: i64 },
    #[serde(rename = "Runtime.executionContextsCleared")]
    ContextsCleared {},
    #[serde(rename = "Runtime.bindingCalled")]
    Reported { execution_context_id: i64, payload: String },

    #[serde(rename = "Network.requestWillBeSent")]
    Requested {
        request_id: String,
        request: Request,
        r#type: Option<String>,
        #[serde(default)]
        frame_id: String,
    },
    #[serde(rename = "Network.responseReceived")]
    Responded { request_id: String, response: Response },
    #[serde(rename = "Network.loadingFailed")]
    RequestFailed { request_id: String },
    #[serde(rename = "Network.webSocketFrameSent")]
    SocketUsed { response: SocketMessage },
    #[serde(rename = "Fetch.requestPaused")]
    RequestPaused { request_id: String, request: Request, resource_type: String },

    #[serde(rename = "Browser.downloadWillBegin")]
    DownloadBegan { guid: String, suggested_filename: String },
    #[serde(rename = "Browser.downloadProgress")]
    DownloadProgress { guid: String, state: String },

    #[serde(rename = "DOMStorage.domStorageItemAdded", alias = "DOMStorage.domStorageItemUpdated")]
    StorageItemSet { storage_id: StorageId, key: String, new_value: String },
    #[serde(rename = "DOMStorage.domStorageItemRemoved")]
    StorageItemRemoved { storage_id: StorageId, key: String },
    #[serde(rename = "DOMStorage.domStorageItemsCleared")]
    StorageCleared { storage_id: StorageId },
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TargetInfo {
    pub target_id: String,
    pub r#type: String,
    pub url: String,
    pub browser_context_id: Option<String>,
    pub opener_id: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameInfo {
    pub id: String,
    pub parent_id: Option<String>,
    pub url: String,
    #[serde(default)]
    pub url_fragment: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    pub id: i64,
    pub name: String,
    pub aux_data: ContextData,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ContextData {
    pub frame_id: String,
}

#[derive(Debug, Deserialize)]
pub struct Request {
    pub method: String,
    pub url: String,
}

#[derive(Debug, Deserialize)]
pub struct Response {
    pub status: u16,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StorageId {
    /// The origin and a slash, and then the embedding site if that is another.
    pub storage_key: String,
    pub is_local_storage: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SocketMessage {
    pub payload_data: String,
}
