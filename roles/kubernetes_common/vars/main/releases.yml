---
# What goes with each minor release, oldest first: a containerd that containerd's RELEASES.md lists for it,
# and the tags of the images that its kubeadm asks for. A row, once released, keeps its minor releases.
kubernetes_releases:
  "1.33": {containerd: 2.1.9, pause: "3.10", etcd: 3.5.24-0, coredns: v1.12.0}
  "1.34": {containerd: 2.1.9, pause: 3.10.1, etcd: 3.6.5-0, coredns: v1.12.1}
  "1.35": {containerd: 2.2.7, pause: 3.10.1, etcd: 3.6.6-0, coredns: v1.13.1}
  "1.36": {containerd: 2.3.4, pause: 3.10.2, etcd: 3.6.8-0, coredns: v1.14.2}
  "1.37": {containerd: 2.3.4, pause: 3.10.2, etcd: 3.7.0-0, coredns: v1.14.6}

# The row of kubernetes_version. A release outside the table takes the nearest.
kubernetes_release: "{{ kubernetes_releases[kubernetes_releases | select('version', kubernetes_minor, '<=') | list | last | default(kubernetes_releases | first)] }}"
kubernetes_minor: "{{ (kubernetes_version | string).lstrip('v').split('.')[:2] | join('.') }}"

kubernetes_pinned_checksums:
  1.33.13-amd64:
    kubeadm: sha256:0d7ba3cb4d8913305d0de966bdd9964f76942bc0274055eb7cb21f67bde4b2b9
    kubectl: sha256:316d712726d857c20744c57cb36aa47cfc79bc0af7e82cebf3780244b654c073
    kubelet: sha256:0415ef7778646172f7aad830cbe09a7d903461eef9e15cd34193b85d95dfff0d
    kube-apiserver: sha256:734d5d7ca2ad533cff1f705ea44a4b29bf0a515e467ff0678884db10e2461580
    kube-controller-manager: sha256:99a6d7cd64a8ad58fea91cbda78ed2051f64c984b82e81e9fdea50a09b63c23c
    kube-proxy: sha256:2253fdb7715d58cf8d27c0a526bece9d3a2db3fce39471db212f5de136575e44
    kube-scheduler: sha256:9137677bc5459cb7c39edd13b8eaf9c94b6534934f3636985633b691dc482ded
  1.33.13-arm64:
    kubeadm: sha256:8b50c20ebe4600ee65bed74192c2595e89cd9b48e1f5e6e51cd8710d0b07902f
    kubectl: sha256:9fe8aadd5aab9421978c7ac95de6fad304a3c4c0ce9dbf4127579779e0699080
    kubelet: sha256:db573f065eb9f9153b60270b209ea7992b79849ecac4387dbda88401fb2ed0ff
    kube-apiserver: sha256:b879d2bbc059bf71da428ad386582bb95e11b1d3a43b6d9451376ddc89e03735
    kube-controller-manager: sha256:31238044e9ddad1e83af405eee7a22ba514f62863192a338854e15026a605214
    kube-proxy: sha256:3ddae5187df21ca988b3dabc5c21248f8e769f930bd262618c63a0a327a8de74
    kube-scheduler: sha256:bb6c1d2a563761c04b38968011d44da1818073e7c1538d215e1d0cccccff8e93
  1.34.10-amd64:
    kubeadm: sha256:7a75c473f72166d3081ed35e627328f3d4ce960d6beff983cb6384a3dc675bf4
    kubectl: sha256:95bd70842bd11a524d24acd5b68726899e3488e153e45e2b4ae846545beda050
    kubelet: sha256:59669fd1233989fda877aa8a785bd56d4c73e739afcd90596c62e0172af2738c
    kube-apiserver: sha256:daef57d947b3f9cf3058e7c9635339ee4a54de7ff2c7d94e0c5721280e088396
    kube-controller-manager: sha256:2096d333229562714e9ea683eeb745d36b49e0d48d871a8f64892bf349c9294b
    kube-proxy: sha256:a57b516767aea789d50786916aadae7988061a48d8691cb76a512bc9f6016521
    kube-scheduler: sha256:bbb86cdc7c0999d1cf6e1bd5fec539b0c80e594ce1b726b98b453f1b825f4d32
  1.34.10-arm64:
    kubeadm: sha256:550f1d6d7e73b91cc77d10f89a94e745d800e49b4b7fc509c1a670ffc6401b1b
    kubectl: sha256:52d3aeefea32fdfa3671ccd636be5da463ddfd0a2fc09d7bcbaedcff4c76cad5
    kubelet: sha256:8f9305c7c639056e9544af4d360119af03c43cec470b2fb28ddaca26525b2564
    kube-apiserver: sha256:23a8e7df99269347c2006a99de4f426fad36f290dcfb70de9ebc25e43d5b6cb5
    kube-controller-manager: sha256:a5439a457c8115e75b4747da90e793ca6d209faf20db04ca273ae1763caec5a1
    kube-proxy: sha256:86dbc6663e3b5ee3baad5110042272a0c05bc5e1c98c5001998f50ed448d863e
    kube-scheduler: sha256:9b18db732f4a7eae3c488fb321f7c848a356e6a7ebd3b2dca1d236fe2788584e
  1.34.11-amd64:
    kubeadm: sha256:bd3cbe40aff6c7b3b939243ebd80dbd7da207c0e594cfdd434295bf553ea7351
    kubectl: sha256:8efbb9435132a190920eb65a47a8c1ecf755ad85ab57a600c9bedbab460bb7a8
    kubelet: sha256:4777a226b2ba3c1d656254bcf3f7ad471bf210042f361094216e51ab4fa9b4b6
    kube-apiserver: sha256:7ef8286b3cda61c781bb7c529830f09be35481663311cba1b4eaa7255f183de1
    kube-controller-manager: sha256:4bb1578f5fe0e7347dfb6e5cac29eae6a49fcf0fc015b1db6c89a6c068fdd097
    kube-proxy: sha256:4ab5c9a0bd0a2ee9d224136ca2aa620a9fa8c45c9528ac14dc3dc28afcc1ecda
    kube-scheduler: sha256:b92865270df535e0daacb43f262eaf42cd6ce537b304e1c125fbad6fc9a384bb
  1.34.11-arm64:
    kubeadm: sha256:1365b20b698151f432eb8f5a8ca53f0200e85af32392d31f40ffa901a73b694c
    kubectl: sha256:5b045a4712674c88a56fd98eef4285689738b7fbe8735e1b9ee3509521af5cb4
    kubelet: sha256:f12879879481e9af46317c2c82a6dba7d59df78ed095e44e0399643df1c4c8ba
    kube-apiserver: sha256:f8be77379572d57f7540ebabd2d86ab20323cc8c82a016ed913768c94d20bb16
    kube-controller-manager: sha256:52736d3c5f2fe0f4757f05c519ca2835bdd6b2d546f22e1eacc72360d98b593c
    kube-proxy: sha256:f0fd509d2e3fda79659e1d04741fdfe7dd95880b26bec2f511123d4fb41aed74
    kube-scheduler: sha256:1c0f56871a382b8b2bb03dd5619d9be3f38420510d00ed19672ba7d54ce90e7f
  1.35.8-amd64:
    kubeadm: sha256:1bbc64a2be5b300880ae9330c6bba592ec2a2b8ecb79c527b0c7cc0f44070e5e
    kubectl: sha256:874d5e72dbb819f43cff16bcd1e4f8bac5b7f2361fe1e55049b0a6c676fb0cbf
    kubelet: sha256:6971b9f95e54dbed67a2271abe6e78f8cc2894494649f3cf39e4b25a82dca923
    kube-apiserver: sha256:1d7b61300f796f257bde37f6699f460bc401d4fa5a7a7c133d8dc00fe39abeed
    kube-controller-manager: sha256:1d73d98fb2105c71c70965b383ed9e59dc2394edc607ae30b6b9463bb2d374ff
    kube-proxy: sha256:3866b7d4cefbfef73d6f8445d70bc619b015659fd8f11152fa728588bc0e3fb3
    kube-scheduler: sha256:e295707dfde7b6f7b29725aeb68fa461fa5c818a251ca8221af5237ac23a3707
  1.35.8-arm64:
    kubeadm: sha256:8956730f3ae46ebdb95e95845542f71d844f74affd69c14634a58d1fe3510d86
    kubectl: sha256:cc749967b62f4422260bc9c0aa7a7c55f45175ae38cb8d95767b5d2b7e04c1fd
    kubelet: sha256:7744f84c49df6dff7d0a0471f9acef31568c02459659de83aa279cf3a04b1714
    kube-apiserver: sha256:666f419de346bb962f8ef208f5b94f6944d476b7b2f8c7c86b33d4ebf203ddd3
    kube-controller-manager: sha256:d4ba3222ee1b8201e2f553d56858b737dc53db8a7b120b5ccbd8cdb0a2400f1a
    kube-proxy: sha256:b945f279553de379c6c8ca92242a1d8dd45affd1e04347d4a0096bd2094f5b81
    kube-scheduler: sha256:58c8f1581da61431c437bdc1f879629712211ac47cedf372c47ff33e5086f9f4
  1.36.4-amd64:
    kubeadm: sha256:10d054585907f2c8bb823c84f6a66b3bd2a474c3d795475f04e9a44f78650fe6
    kubectl: sha256:8b8f088da2dab964f853b38464033b1be15ede2839eca751482357c45abdd05a
    kubelet: sha256:cf2562db46c48ab84cc3791540778ee7fb1a0a008529adbb434723dd02ed8b4b
    kube-apiserver: sha256:90939ee07af61ac3701c665647f9ce27f2f988f5c7fff406aa5794fd3e6328a6
    kube-controller-manager: sha256:ddde92e0dd14e5a01c3b178b235a85c71d531f2f344eb519500c1032f0a0d234
    kube-proxy: sha256:74cb03e6251ae711a9363c27d1050f5106cc71ecc3334722cf9c29404638cf7a
    kube-scheduler: sha256:6ffbffcc6d57990b86a7ac4a547ad3e75b2c28cc901964f99bd13ffb304d2373
  1.36.4-arm64:
    kubeadm: sha256:6a849c07d3e1c708f5c40f1ac8be03a56124204dfc7e1931e4113634019c0dad
    kubectl: sha256:0ecf44450ee6063bf19dd166a103ee6df4a9034455c2abce626e6eea657d73fb
    kubelet: sha256:fd53ea3fcbd077844f50a3c67e9b52f62972a563674956bab0c0f4fb7ea37d50
    kube-apiserver: sha256:5dd6f9f59cf75c936f5789d788d6fc39ce9a39d3d8e503d7cad43468c1d1f092
    kube-controller-manager: sha256:70f8cf4eca064585fd2add71f052c02a4ad9ad1378eb28c029d6e61574fe25dc
    kube-proxy: sha256:342415ae03944d0368ccba6e0c33302bd59e92d08e7faf4817d4af9fc7ac134b
    kube-scheduler: sha256:97a1eafa7185944d5f39d48b0bc9ddbe6c2810efa6e880c4ff9c8d2878a9db35
