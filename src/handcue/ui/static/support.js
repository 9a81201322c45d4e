// Says what this browser lacks. It is a classic script in old syntax, so that it runs where the page cannot.
(function () {
  function has(owner, member) {
    return Boolean(window[owner]) && (!member || member in window[owner].prototype);
  }

  function absent(features) {
    return Object.keys(features).filter(function (name) {
      return !features[name];
    });
  }

  function warn(lacking, consequence) {
    var banner = document.getElementById("unsupported");
    var cause = lacking.length ? "This browser lacks " + lacking.join(", ") + ". " : "";
    banner.textContent = cause + consequence + " Try a current Chrome, Edge or Firefox.";
    banner.hidden = false;
  }

  var forPage = absent({
    "JavaScript modules": has("HTMLScriptElement", "noModule"),
    WebSocket: has("WebSocket"),
    fetch: has("fetch"),
    dialogs: has("HTMLDialogElement", "showModal"),
    "current CSS": has("CSS") && CSS.supports("color", "light-dark(red, red)") && CSS.supports("selector(:has(a))")
  });
  var forWatching = absent({
    requestVideoFrameCallback: has("HTMLVideoElement", "requestVideoFrameCallback"),
    OffscreenCanvas: has("OffscreenCanvas", "convertToBlob"),
    createImageBitmap: has("createImageBitmap"),
    Worker: has("Worker")
  });
  var forRecording = absent({ MediaRecorder: has("MediaRecorder") });
  var support = (window.support = { watching: !forWatching.length, recording: !forRecording.length, started: false });

  var lost = [!support.watching && "recognise gestures live", !support.recording && "record"].filter(Boolean);
  if (forPage.length) warn(forPage, "The page will not work properly.");
  else if (lost.length) {
    warn(forWatching.concat(forRecording), "It cannot " + lost.join(" or ") + ", but you can teach from files.");
  }

  // Whatever else keeps the page from starting, such as syntax that is too new or a script that did not load.
  function onError(event) {
    var ofScript = event.target === window || event.target.tagName === "SCRIPT";
    if (ofScript && !support.started) warn(forPage, "The page could not start.");
  }
  window.addEventListener("error", onError, true);
})();
