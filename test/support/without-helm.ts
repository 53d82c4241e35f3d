// The quick tests give the same results with and without a helm on the PATH. Those that render are in test/render.
process.env.SAFE_K8S_HELM = 'off';
process.env.SAFE_K8S_CACHE = 'off';
